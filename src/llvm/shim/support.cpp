// Start-up, verification and crash handling. Declared in ../ffi.rs.

#include "llvm-c/TargetMachine.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <mutex>

using namespace llvm;

namespace {

void (*LastWords)(const char *Reason);
thread_local std::string FatalReason;

void onFatalError(void *, const char *Reason, bool) {
  if (CrashRecoveryContext *Guard = CrashRecoveryContext::GetCurrent()) {
    FatalReason = Reason;
    Guard->HandleExit(1);
  }
  if (LastWords)
    LastWords(Reason);
  errs() << "LLVM ERROR: " << Reason << "\n";
}

void installFatalErrorHandler() {
  static std::once_flag Once;
  std::call_once(Once, [] { install_fatal_error_handler(onFatalError); });
}

// Recovery takes over the process's signals, so it is on only while needed.
class RecoveryScope {
  static inline std::mutex Lock;
  static inline unsigned Users;

public:
  RecoveryScope() {
    std::lock_guard Held(Lock);
    if (Users++ == 0)
      CrashRecoveryContext::Enable();
  }
  ~RecoveryScope() {
    std::lock_guard Held(Lock);
    if (--Users == 0)
      CrashRecoveryContext::Disable();
  }
};

} // namespace

extern "C" {

void OclInitializeTargets() {
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
}

const char *OclIntrinsicBaseName(unsigned ID, size_t *Length) {
  StringRef Name = Intrinsic::getBaseName(ID);
  *Length = Name.size();
  return Name.data();
}

bool OclKnowsCPU(LLVMTargetMachineRef Machine, const char *CPU) {
  return reinterpret_cast<TargetMachine *>(Machine)
      ->getMCSubtargetInfo()
      ->isCPUStringValid(CPU);
}

// Returns null, or what is wrong with everything but the debug information.
char *OclVerify(LLVMModuleRef M, bool *BrokenDebugInfo) {
  std::string Text;
  raw_string_ostream Stream(Text);
  bool Broken = verifyModule(*unwrap(M), &Stream, BrokenDebugInfo);
  return Broken ? strdup(Text.c_str()) : nullptr;
}

// Name must be a flag of type bool. Returns its old value.
bool OclSwapFlag(const char *Name, bool Value) {
  auto *Flag =
      static_cast<cl::opt<bool> *>(cl::getRegisteredOptions().lookup(Name));
  return Flag && std::exchange(Flag->getValue(), Value);
}

char *OclDemangle(const char *Symbol, size_t Length) {
  return strdup(demangle(std::string_view(Symbol, Length)).c_str());
}

// Hook gets the fatal error's text, or null after a signal. It must not return.
void OclOnCrash(void (*Hook)(const char *)) {
  LastWords = Hook;
  installFatalErrorHandler();
  sys::AddSignalHandler([](void *) { LastWords(nullptr); }, nullptr);
}

// Returns false after a fatal error or a signal; M is then unusable.
bool OclEmitGuarded(LLVMTargetMachineRef Machine, LLVMModuleRef M,
                    LLVMCodeGenFileType Type, char **Error,
                    LLVMMemoryBufferRef *Code) {
  installFatalErrorHandler();
  RecoveryScope Scope;
  FatalReason.clear();
  bool Survived = CrashRecoveryContext().RunSafely([&] {
    LLVMTargetMachineEmitToMemoryBuffer(Machine, M, Type, Error, Code);
  });
  if (!FatalReason.empty())
    *Error = strdup(FatalReason.c_str());
  return Survived;
}
}
