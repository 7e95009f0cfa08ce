// What a pass plugin needs of the program that loads it. Declared in ../ffi.rs.

#include "pass.h"
#include "llvm-c/Core.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

static_assert(LLVM_PLUGIN_API_VERSION == 2, "PluginInfo mirrors version 2");

// Mirrored by PluginHooks in ../ffi.rs. Run and Start return false to skip the
// passes that follow, as far as LLVM lets them be skipped.
struct OclPluginHooks {
  void *Data;
  bool (*Claims)(const char *, size_t);
  bool (*Run)(void *, LLVMModuleRef, const char *, size_t);
  // Null, or the first pass of each default pipeline. It gets the -O level.
  bool (*Start)(void *, LLVMModuleRef, unsigned);
  void (*Drop)(void *);
};

namespace {

// Owned by the callbacks and the passes, any of which may be the last to go.
struct Shared {
  OclPluginHooks Hooks;
  StringSet<> Names; // The instrumentation borrows them.
  bool Halted = false;

  explicit Shared(const OclPluginHooks &Hooks) : Hooks(Hooks) {}
  Shared(const Shared &) = delete;
  ~Shared() { Hooks.Drop(Hooks.Data); }
};

using Flag = cl::list<std::string>;

} // namespace

extern "C" {

void OclExtendBuilder(PassBuilder *Builder, const OclPluginHooks *Hooks,
                      const char *StartName) {
  auto State = std::make_shared<Shared>(*Hooks);
  auto *Callbacks = Builder->getPassInstrumentationCallbacks();
  if (Callbacks)
    Callbacks->registerShouldRunOptionalPassCallback(
        [State](StringRef, const Any &) { return !State->Halted; });
  auto Add = [State, Callbacks](OclPass Pass, ModulePassManager &Passes) {
    StringRef Kept = State->Names.insert(Pass.name()).first->getKey();
    if (Callbacks)
      Callbacks->addClassToPassName(Kept, Kept);
    std::move(Pass).addTo(Passes);
  };

  Builder->registerPipelineParsingCallback(
      [State, Add](StringRef Name, ModulePassManager &Passes,
                   ArrayRef<PassBuilder::PipelineElement> Inner) {
        if (!Inner.empty() || !State->Hooks.Claims(Name.data(), Name.size()))
          return false;
        auto Run = [State, Text = Name.str()](Module &M) {
          State->Halted =
              State->Halted || !State->Hooks.Run(State->Hooks.Data, wrap(&M),
                                                 Text.data(), Text.size());
        };
        Add(OclPass(Name, Run), Passes);
        return true;
      });
  if (Hooks->Start)
    Builder->registerPipelineStartEPCallback(
        [State, Add, StartName](ModulePassManager &Passes,
                                OptimizationLevel Level) {
          auto Start = [State, Level](Module &M) {
            State->Halted = !State->Hooks.Start(State->Hooks.Data, wrap(&M),
                                                Level.getSpeedupLevel());
          };
          Add(OclPass(StartName, Start), Passes);
        });
}

// The flag and its strings live as long as the process. Value may be null.
Flag *OclAddFlag(const char *Name, const char *Value, const char *Help) {
  return new Flag(StringRef(Name), cl::value_desc(Value), cl::desc(Help),
                  Value ? cl::ValueRequired : cl::ValueDisallowed);
}

// Null past the last value.
const char *OclFlagValue(const Flag *Values, size_t Index) {
  return Index < Values->size() ? (*Values)[Index].c_str() : nullptr;
}

bool OclHasFlag(const char *Name) {
  return cl::getRegisteredOptions().contains(Name);
}

void OclReport(LLVMModuleRef M, LLVMDiagnosticSeverity Severity,
               const char *Message) {
  unwrap(M)->getContext().diagnose(DiagnosticInfoGeneric(
      Message, Severity == LLVMDSError     ? DS_Error
               : Severity == LLVMDSWarning ? DS_Warning
                                           : DS_Note));
}

// Clang looks the function up by name, so one in a scratch module stands in for
// a kernel that is gone. File may be null.
void OclReportAt(LLVMModuleRef M, const char *Name, const char *File,
                 unsigned Line, unsigned Column, const char *Message) {
  LLVMContext &Context = unwrap(M)->getContext();
  Module Scratch("", Context);
  Function *F =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), false),
                       Function::ExternalLinkage, Name, Scratch);
  DebugLoc Place;
  if (File) {
    DIBuilder Builder(Scratch);
    DIFile *Source = Builder.createFile(File, "");
    Place = DILocation::get(
        Context, Line, Column,
        Builder.createFunction(Source, Name, "", Source, Line, nullptr, Line));
  }
  Context.diagnose(DiagnosticInfoUnsupported(*F, Message, Place));
}

void OclWrite(raw_pwrite_stream *Stream, const char *Bytes, size_t Length) {
  Stream->write(Bytes, Length);
}
}
