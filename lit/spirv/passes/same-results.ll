; Legalising changes no result: both versions run on this machine.
; RUN: lli %s > %t.expected
; RUN: ocl-opt -passes=spirv-legalize-vectors,spirv-legalize-integers -S < %s > %t.ll
; RUN: not grep -E ' i(3|5|24|33)\b|<[15] x' %t.ll
; RUN: lli %t.ll | diff - %t.expected

@format = constant [20 x i8] c"%d %d %lld %d %g %d\00"
declare i32 @printf(ptr, ...)

define void @show(i32 %x, ptr %memory) {
  %a = trunc i32 %x to i5
  %b = or i5 %a, 2
  %quotient = sdiv i5 %a, 3
  %shifted = ashr i5 %b, 1
  %less = icmp slt i5 %quotient, %shifted
  %chosen = select i1 %less, i5 %quotient, i5 %b
  %small = trunc i5 %chosen to i3
  %first = sext i3 %small to i32
  %remainder = urem i5 %a, %b
  %second = zext i5 %remainder to i32

  %wide = sext i32 %x to i33
  %square = mul i33 %wide, %wide
  %half = lshr i33 %square, 1
  %third = zext i33 %half to i64

  store i32 -1, ptr %memory
  %three = trunc i32 %x to i24
  store i24 %three, ptr %memory
  %bytes = load <3 x i8>, ptr %memory
  %turned = shufflevector <3 x i8> %bytes, <3 x i8> poison, <3 x i32> <i32 2, i32 0, i32 1>
  %joined = bitcast <3 x i8> %turned to i24
  %again = load i24, ptr %memory
  %sum = add i24 %joined, %again
  %fourth = sext i24 %sum to i32
  %fifth = sitofp i5 %a to double

  %lanes = bitcast i5 %a to <5 x i1>
  %lane = extractelement <5 x i1> %lanes, i32 3
  %sixth = zext i1 %lane to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %first, i32 %second, i64 %third, i32 %fourth, double %fifth, i32 %sixth)
  ret void
}

define i32 @main() {
entry:
  %memory = alloca i32
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %next, %loop ]
  %count = phi i5 [ 1, %entry ], [ %more, %loop ]
  call void @show(i32 %x, ptr %memory)
  %next = mul i32 %x, 1664525013
  %more = add i5 %count, 1
  switch i5 %more, label %loop [ i5 0, label %done ]
done:
  ret i32 0
}
