// Runs pipelines in which LLVM's passes and ours mix. Declared in ../ffi.rs.

#include "pass.h"
#include "llvm-c/TargetMachine.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"

using namespace llvm;

// Mirrored by PassHooks in ../ffi.rs.
struct OclPassHooks {
  void *Data;
  bool (*Claims)(void *, const char *, size_t);
  // Returns false to skip the rest of the pipeline.
  bool (*Run)(void *, const char *, size_t);
};

namespace {

struct Analyses {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;

  void registerWith(PassBuilder &Builder) {
    Builder.registerLoopAnalyses(Loops);
    Builder.registerFunctionAnalyses(Functions);
    Builder.registerCGSCCAnalyses(Components);
    Builder.registerModuleAnalyses(Modules);
    Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  }
};

} // namespace

extern "C" {

LLVMErrorRef OclRunPipeline(LLVMModuleRef M, LLVMTargetMachineRef Machine,
                            const char *Text, size_t Length,
                            const OclPassHooks *Hooks, bool Vectorize,
                            bool VerifyEach) {
  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = Tuning.LoopInterleaving = Vectorize;
  StringSet<> Names; // Callbacks borrows them, and outlives some passes.
  PassInstrumentationCallbacks Callbacks;
  PassBuilder Builder(reinterpret_cast<TargetMachine *>(Machine), Tuning,
                      std::nullopt, &Callbacks);
  Analyses Managers;
  Managers.registerWith(Builder);
  StandardInstrumentations Standard(unwrap(M)->getContext(), false, VerifyEach);
  Standard.registerCallbacks(Callbacks, &Managers.Modules);

  bool Halted = false;
  Callbacks.registerShouldRunOptionalPassCallback(
      [&](StringRef, const Any &) { return !Halted; });
  Builder.registerPipelineParsingCallback(
      [&](StringRef Name, ModulePassManager &Passes,
          ArrayRef<PassBuilder::PipelineElement> Inner) {
        if (!Inner.empty() ||
            !Hooks->Claims(Hooks->Data, Name.data(), Name.size()))
          return false;
        OclPass Pass(Name, [&, Own = Name.str()](Module &) {
          Halted = Halted || !Hooks->Run(Hooks->Data, Own.data(), Own.size());
        });
        StringRef Kept = Names.insert(Pass.name()).first->getKey();
        Callbacks.addClassToPassName(Kept, Kept);
        std::move(Pass).addTo(Passes);
        return true;
      });

  ModulePassManager Passes;
  if (Error E = Builder.parsePassPipeline(Passes, StringRef(Text, Length)))
    return wrap(std::move(E));
  Passes.run(*unwrap(M), Managers.Modules);
  Standard.getTimePasses().print();
  return nullptr;
}

// Without instrumentation, so optnone does not stop it and nothing is printed.
LLVMErrorRef OclRunFunctionPasses(LLVMValueRef F, LLVMTargetMachineRef Machine,
                                  const char *Text, size_t Length) {
  PassBuilder Builder(reinterpret_cast<TargetMachine *>(Machine));
  Analyses Managers;
  Managers.registerWith(Builder);
  FunctionPassManager Passes;
  if (Error E = Builder.parsePassPipeline(Passes, StringRef(Text, Length)))
    return wrap(std::move(E));
  Passes.run(*unwrap<Function>(F), Managers.Functions);
  return nullptr;
}

// Pipeline text cannot name the generic address space.
void OclInferAddressSpaces(LLVMValueRef F, unsigned Generic) {
  PassBuilder Builder;
  Analyses Managers;
  Managers.registerWith(Builder);
  InferAddressSpacesPass(Generic).run(*unwrap<Function>(F), Managers.Functions);
}

char *OclListPasses() {
  std::string Text;
  raw_string_ostream Stream(Text);
  PassBuilder().printPassNames(Stream);
  return strdup(Text.c_str());
}
}
