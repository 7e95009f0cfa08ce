// Forwards to what LLVM knows about addresses and bytes. Declared in ../ffi.rs.

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"
#include "llvm/Transforms/Utils/LowerMemIntrinsics.h"

using namespace llvm;

extern "C" {

LLVMValueRef OclEmitGEPOffset(LLVMValueRef Ref) {
  auto *GEP = unwrap<GetElementPtrInst>(Ref);
  IRBuilder<> Builder(GEP);
  return wrap(emitGEPOffset(&Builder, GEP->getDataLayout(), GEP,
                            /*NoAssumptions=*/true));
}

// Returns false if the size is not a constant.
bool OclAllocationSize(LLVMValueRef Ref, uint64_t *Bytes) {
  auto *Slot = unwrap<AllocaInst>(Ref);
  auto Size = Slot->getAllocationSize(Slot->getDataLayout());
  *Bytes = Size ? Size->getKnownMinValue() : 0;
  return Size.has_value();
}

unsigned OclKnownTrailingZeros(LLVMValueRef Ref, LLVMValueRef Place) {
  const DataLayout &Layout = unwrap<Instruction>(Place)->getDataLayout();
  return computeKnownBits(unwrap(Ref), Layout).countMinTrailingZeros();
}

unsigned OclSignificantBits(LLVMValueRef Ref, LLVMValueRef Place,
                            bool IsSigned) {
  const DataLayout &Layout = unwrap<Instruction>(Place)->getDataLayout();
  return IsSigned ? ComputeMaxSignificantBits(unwrap(Ref), Layout)
                  : computeKnownBits(unwrap(Ref), Layout).countMaxActiveBits();
}

bool OclMayWriteToMemory(LLVMValueRef Ref) {
  return unwrap<Instruction>(Ref)->mayWriteToMemory();
}

void OclExpandToLoop(LLVMValueRef Ref) {
  auto *Call = unwrap<MemIntrinsic>(Ref);
  TargetTransformInfo Bytewise(Call->getDataLayout());
  auto *Move = dyn_cast<MemMoveInst>(Call);
  if (Move && Move->getSourceAddressSpace() == Move->getDestAddressSpace())
    expandMemMoveAsLoop(Move, Bytewise);
  else if (auto *Copy = dyn_cast<MemTransferInst>(Call))
    createMemCpyLoopUnknownSize(Copy, Copy->getRawSource(), Copy->getRawDest(),
                                Copy->getLength(), Align(1), Align(1),
                                Copy->isVolatile(), Copy->isVolatile(),
                                /*CanOverlap=*/true, Bytewise);
  else
    expandMemSetAsLoop(cast<MemSetInst>(Call));
  Call->eraseFromParent();
}

LLVMValueRef OclFoldLoad(LLVMValueRef Ref, LLVMTypeRef Type, uint64_t Offset) {
  auto *Variable = unwrap<GlobalVariable>(Ref);
  return wrap(ConstantFoldLoadFromConst(Variable->getInitializer(),
                                        unwrap(Type), APInt(64, Offset),
                                        Variable->getDataLayout()));
}

// The alignment that the old type implied is kept.
void OclReplaceInitializer(LLVMValueRef Ref, LLVMValueRef Contents) {
  auto *Variable = unwrap<GlobalVariable>(Ref);
  Variable->setAlignment(Variable->getDataLayout().getValueOrABITypeAlignment(
      Variable->getAlign(), Variable->getValueType()));
  Variable->replaceInitializer(unwrap<Constant>(Contents));
}

LLVMValueRef OclFoldConstant(LLVMValueRef Ref, LLVMValueRef Place) {
  const DataLayout &Layout = unwrap<Instruction>(Place)->getDataLayout();
  return wrap(ConstantFoldConstant(unwrap<Constant>(Ref), Layout));
}

LLVMValueRef OclExpressionAsInstruction(LLVMValueRef Ref, LLVMValueRef Before,
                                        LLVMValueRef User) {
  Instruction *New = unwrap<ConstantExpr>(Ref)->getAsInstruction();
  New->setDebugLoc(unwrap<Instruction>(User)->getDebugLoc());
  New->insertBefore(unwrap<Instruction>(Before)->getIterator());
  return wrap(New);
}
}
