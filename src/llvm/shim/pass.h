// A module pass that calls a function, under a name chosen at run time.

#pragma once

#include "llvm/IR/Module.h"
#include "llvm/IR/PassManager.h"
#include <functional>

// A PassConcept, because the usual mix-in needs a name known at compile time.
class OclPass : public llvm::detail::PassConcept<llvm::Module,
                                                 llvm::ModuleAnalysisManager> {
  std::string Text;
  std::function<void(llvm::Module &)> Work;

public:
  // Text is the name, with its <parameters> if any.
  OclPass(llvm::StringRef Text, std::function<void(llvm::Module &)> Work)
      : Text(Text), Work(std::move(Work)) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &) override {
    Work(M);
    return llvm::PreservedAnalyses::none();
  }
  void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)>) override {
    OS << Text;
  }
  llvm::StringRef name() const override {
    return llvm::StringRef(Text).split('<').first;
  }
  bool isRequired() const override { return true; }

  void addTo(llvm::ModulePassManager &Manager) && {
    // Only a subclass may add a PassConcept to a pass manager.
    struct Holder : llvm::ModulePassManager {
      explicit Holder(std::unique_ptr<OclPass> Pass) {
        Passes.push_back(std::move(Pass));
      }
    };
    Manager.addPass<llvm::ModulePassManager>(
        Holder(std::make_unique<OclPass>(std::move(*this))));
  }
};
