// Drives ValueMapper over a module, to rename an address space. Declared in ../ffi.rs.

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace {

struct TypeMap : ValueMapTypeRemapper {
  DenseMap<Type *, Type *> Known;

  Type *remapType(Type *Old) override {
    if (Type *New = Known.lookup(Old))
      return New;
    SmallVector<Type *> Parts;
    for (Type *Part : Old->subtypes())
      Parts.push_back(remapType(Part));
    Type *New = ArrayRef(Parts) == Old->subtypes() ? Old : rebuild(Old, Parts);
    return Known[Old] = New;
  }

  static Type *rebuild(Type *Old, ArrayRef<Type *> Parts) {
    if (auto *Array = dyn_cast<ArrayType>(Old))
      return ArrayType::get(Parts[0], Array->getNumElements());
    if (auto *Vector = dyn_cast<VectorType>(Old))
      return VectorType::get(Parts[0], Vector);
    if (auto *Signature = dyn_cast<FunctionType>(Old))
      return FunctionType::get(Parts[0], Parts.drop_front(),
                               Signature->isVarArg());
    if (auto *Struct = dyn_cast<StructType>(Old))
      return StructType::get(Old->getContext(), Parts, Struct->isPacked());
    return Old;
  }
};

} // namespace

extern "C" void OclMoveAddressSpace(LLVMModuleRef Ref, unsigned From,
                                    unsigned To) {
  Module &M = *unwrap(Ref);
  TypeMap Types;
  Types.Known[PointerType::get(M.getContext(), From)] =
      PointerType::get(M.getContext(), To);
  ValueToValueMapTy Values;
  SmallVector<GlobalObject *> Replaced;

  SmallVector<std::pair<GlobalVariable *, GlobalVariable *>> Initialized;
  for (GlobalVariable *Old : to_vector(make_pointer_range(M.globals()))) {
    GlobalVariable *New = Old;
    Type *Contents = Types.remapType(Old->getValueType());
    Type *Address = Types.remapType(Old->getType());
    if (Contents != Old->getValueType() || Address != Old->getType()) {
      New = new GlobalVariable(M, Contents, Old->isConstant(),
                               Old->getLinkage(), nullptr, "", Old,
                               Old->getThreadLocalMode(),
                               Address->getPointerAddressSpace());
      New->copyAttributesFrom(Old);
      New->copyMetadata(Old, 0);
      New->takeName(Old);
      Values[Old] = New;
      Replaced.push_back(Old);
    }
    if (Old->hasInitializer())
      Initialized.emplace_back(Old, New);
  }

  for (Function *Old : to_vector(make_pointer_range(M))) {
    auto *Type = cast<FunctionType>(Types.remapType(Old->getFunctionType()));
    if (Type == Old->getFunctionType())
      continue;
    Function *New =
        Function::Create(Type, Old->getLinkage(), Old->getAddressSpace());
    M.getFunctionList().insert(Old->getIterator(), New);
    New->copyAttributesFrom(Old);
    New->setComdat(Old->getComdat());
    New->copyMetadata(Old, 0);
    New->takeName(Old);
    New->updateAfterNameChange();
    New->splice(New->begin(), Old);
    for (auto [Before, After] : zip(Old->args(), New->args())) {
      After.takeName(&Before);
      Values[&Before] = &After;
    }
    Old->replaceAllUsesWith(New);
    Replaced.push_back(Old);
  }

  ValueMapper Mapper(
      Values, RF_IgnoreMissingLocals | RF_ReuseAndMutateDistinctMDs, &Types);
  for (auto [Old, New] : Initialized)
    New->setInitializer(Mapper.mapConstant(*Old->getInitializer()));
  for (Function &F : M)
    Mapper.remapFunction(F);

  for (GlobalObject *Old : Replaced)
    Old->dropAllReferences();
  for (GlobalObject *Old : Replaced) {
    Old->removeDeadConstantUsers();
    Old->eraseFromParent();
  }
  for (Function &F : make_early_inc_range(M))
    if (std::optional<Function *> New = Intrinsic::remangleIntrinsicFunction(&F)) {
      F.replaceAllUsesWith(*New);
      F.eraseFromParent();
    }
}
