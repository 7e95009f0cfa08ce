// Start-up, verification and crash handling. Declared in ../ffi.rs.

#include "llvm-c/TargetMachine.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include <csignal>
#include <mutex>
#include <vector>

using namespace llvm;

namespace {

using Hook = void (*)(const char *Reason, const char *Function);
Hook LastWords;
thread_local Hook AbandonThread;

// Calls the hook with the function that LLVM was working on, or "". Each pass
// manager keeps an entry "Running pass P on function F" on the stack. The heap
// may be broken by now, so the text stays off it.
void report(Hook Receiver, const char *Reason) {
  const auto *Entry =
      static_cast<const PrettyStackTraceEntry *>(SavePrettyStackState());
  StringRef Name;
  SmallString<1024> Text;
  for (; Entry && Name.empty(); Entry = Entry->getNextEntry()) {
    Text.clear();
    raw_svector_ostream Stream(Text);
    Entry->print(Stream);
    Name = Text.str().split(" on function ").second;
  }
  SmallString<256> Bare(Name.trim("\n'@\"").take_front(255));
  Receiver(Reason, Bare.c_str());
}

void onFatalError(void *, const char *Reason, bool) {
  if (Hook Receiver = AbandonThread ? AbandonThread : LastWords)
    report(Receiver, Reason);
  errs() << "LLVM ERROR: " << Reason << "\n";
}

void installFatalErrorHandler() {
  static std::once_flag Once;
  std::call_once(Once, [] { install_fatal_error_handler(onFatalError); });
}

// Rust gives its threads 8 KiB for signal handlers, of which the processor's
// registers alone may take half. Naming the function needs more.
class SignalStack {
  std::vector<char> Bytes = std::vector<char>(size_t{128} << 10);
  stack_t Previous{};

public:
  SignalStack() {
    stack_t Ours{Bytes.data(), 0, Bytes.size()};
    sigaltstack(&Ours, &Previous);
  }
  ~SignalStack() { sigaltstack(&Previous, nullptr); }
};

} // namespace

extern "C" {

void OclInitializeTargets() {
#ifdef OCL_STANDALONE
#define INITIALIZE(Name)                                                       \
  LLVMInitialize##Name##TargetInfo();                                          \
  LLVMInitialize##Name##Target();                                              \
  LLVMInitialize##Name##TargetMC();                                            \
  LLVMInitialize##Name##AsmPrinter()
  INITIALIZE(AMDGPU);
  INITIALIZE(NVPTX);
  INITIALIZE(SPIRV);
#else
  InitializeAllTargetInfos();
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
#endif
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

// Receiver gets the fatal error's text, or null after a signal. It must not
// return.
void OclOnCrash(Hook Receiver) {
  LastWords = Receiver;
  installFatalErrorHandler();
  sys::AddSignalHandler([](void *) { report(LastWords, nullptr); }, nullptr);
}

// Receiver gets the fatal errors of this thread. It must not return.
void OclOnFatalErrorInThread(Hook Receiver) {
  AbandonThread = Receiver;
  installFatalErrorHandler();
}

void OclEmit(LLVMTargetMachineRef Machine, LLVMModuleRef M,
             LLVMCodeGenFileType Type, char **Error,
             LLVMMemoryBufferRef *Code) {
  SignalStack Stack;
  LLVMTargetMachineEmitToMemoryBuffer(Machine, M, Type, Error, Code);
}
}
