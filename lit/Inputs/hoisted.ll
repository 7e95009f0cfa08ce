; `else` has two ways in, and its input to the phi costs nothing. The order of the blocks matters.
define spir_kernel void @k(ptr addrspace(1) %x) {
entry:
  %wide = load i64, ptr addrspace(1) %x
  %high = udiv i64 %wide, 3
  br label %start
test:
  %other = load volatile i32, ptr addrspace(1) %x
  %second = icmp eq i32 %other, 7
  br i1 %second, label %join, label %else
start:
  %first = icmp ugt i64 %wide, 2
  br i1 %first, label %test, label %else
else:
  store volatile i32 1, ptr addrspace(1) %x
  %low = trunc i64 %high to i32
  br label %join
join:
  %result = phi i32 [ %other, %test ], [ %low, %else ]
  store i32 %result, ptr addrspace(1) %x
  ret void
}
