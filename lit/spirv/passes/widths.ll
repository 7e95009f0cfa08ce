; RUN: ocl-opt -passes=spirv-legalize-integers,spirv-protect-slots -S %s | FileCheck %s
target triple = "spirv64-unknown-unknown"

; CHECK-LABEL: @narrower(
; CHECK-NEXT: trunc i64 %x to i32
; CHECK-NEXT: shl i32 %{{.*}}, 24
; CHECK-NEXT: lshr i32 %{{.*}}, 24
define i32 @narrower(i64 %x) {
  %byte = trunc i64 %x to i8
  %word = zext i8 %byte to i32
  ret i32 %word
}

; CHECK-LABEL: @twice(
; CHECK-NEXT: trunc i64 %x to i32
; CHECK-NEXT: shl i32 %{{.*}}, 24
define i32 @twice(i64 %x) {
  %short = trunc i64 %x to i16
  %byte = trunc i16 %short to i8
  %word = sext i8 %byte to i32
  ret i32 %word
}

; CHECK-LABEL: @wider(
; CHECK-NEXT: zext <2 x i32> %x to <2 x i64>
; CHECK-NEXT: shl <2 x i64> %{{.*}}, splat (i64 48)
; CHECK-NEXT: ashr
define <2 x i64> @wider(<2 x i32> %x) {
  %short = trunc <2 x i32> %x to <2 x i16>
  %long = sext <2 x i16> %short to <2 x i64>
  ret <2 x i64> %long
}

; CHECK-LABEL: @first_member(
; CHECK: [[START:%.*]] = getelementptr i8, ptr %slot, i32 0
; CHECK-NEXT: load ptr, ptr [[START]]
define ptr @first_member() {
  %slot = alloca [3 x ptr]
  %first = load ptr, ptr %slot
  ret ptr %first
}

; CHECK-LABEL: @other_member(
; CHECK: [[AT:%.*]] = getelementptr i8, ptr %member, i32 0
; CHECK-NEXT: store ptr %p, ptr [[AT]]
define void @other_member(ptr %slot, ptr %p) {
  %member = getelementptr [3 x ptr], ptr %slot, i32 0, i32 1
  store ptr %p, ptr %member
  ret void
}
