// Runs clang in this process. Called from ../clang.rs.

#include "clang/AST/Attr.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;
using namespace llvm;

// Mirrored by RawFile in ../clang.rs.
struct OclFile {
  const char *Name;
  const char *Text;
  size_t Length;
};

// Mirrored by RawDiagnostic in ../clang.rs.
struct OclDiagnostic {
  unsigned Kind, Line, Column;
  bool IsError;
  const char *File, *Message, *Arguments[2];
};

// Mirrored by Sinks in ../clang.rs.
struct OclSinks {
  void *Data;
  void (*Diagnostic)(void *, const OclDiagnostic *);
  void (*Overload)(void *, const char *, unsigned);
  void (*Log)(void *, const char *);
};

namespace {

// Clang's ids differ from build to build, so these are Kind's in ../clang.rs.
unsigned kindOf(unsigned ID) {
  switch (ID) {
  case diag::err_undeclared_var_use:
  case diag::err_undeclared_var_use_suggest:
    return 1;
  case diag::err_ovl_ambiguous_call:
  case diag::err_ovl_no_viable_function_in_call:
    return 2;
  case diag::err_static_assert_failed:
  case diag::err_static_assert_requirement_failed:
    return 3;
  case diag::ext_typecheck_convert_incompatible_pointer:
    return 4;
  case diag::note_previous_declaration:
  case diag::note_previous_definition:
  case diag::note_attribute_overloadable_prev_overload:
    return 5;
  default:
    return 0;
  }
}

// Prints each diagnostic as the program would, and also passes it on as data.
class Forwarder : public TextDiagnosticPrinter {
  const OclSinks &Sinks;

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    TextDiagnosticPrinter::HandleDiagnostic(Level, Info);
    if (Info.getLocation().isInvalid())
      return;
    const SourceManager &Sources = Info.getSourceManager();
    PresumedLoc At =
        Sources.getPresumedLoc(Sources.getFileLoc(Info.getLocation()));
    if (At.isInvalid())
      return;
    SmallString<128> Message, Arguments[2];
    Info.FormatDiagnostic(Message);
    for (unsigned Index = 0; Index < std::min(Info.getNumArgs(), 2U); ++Index) {
      std::string Format = "%" + std::to_string(Index);
      if (kindOf(Info.getID()))
        Info.FormatDiagnostic(Format.data(), Format.data() + Format.size(),
                              Arguments[Index]);
    }
    OclDiagnostic Flat{
        kindOf(Info.getID()), At.getLine(),
        At.getColumn(),       Level >= DiagnosticsEngine::Error,
        At.getFilename(),     Message.c_str(),
        {Arguments[0].c_str(), Arguments[1].c_str()}};
    Sinks.Diagnostic(Sinks.Data, &Flat);
  }

public:
  Forwarder(raw_ostream &Log, DiagnosticOptions &Options, const OclSinks &Sinks)
      : TextDiagnosticPrinter(Log, Options), Sinks(Sinks) {}
};

// Names the overloadable functions outside classes, with the line of each that
// is in a system header and unused.
void listOverloads(const DeclContext &Scope, const OclSinks &Sinks) {
  for (const Decl *Declared : Scope.decls()) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(Declared))
      listOverloads(*cast<DeclContext>(Declared), Sinks);
    const auto *Named = dyn_cast<NamedDecl>(Declared);
    const FunctionDecl *Function =
        Named ? Named->getUnderlyingDecl()->getAsFunction() : nullptr;
    if (!Function || Function->isImplicit() || !Function->getIdentifier())
      continue;
    const SourceManager &Sources = Function->getASTContext().getSourceManager();
    SourceLocation At = Function->getLocation();
    bool IsSpare = Sources.isInSystemHeader(At) && !Function->isReferenced();
    if (Function->hasAttr<OverloadableAttr>() ||
        Function->getLangOpts().CPlusPlus)
      Sinks.Overload(Sinks.Data, Function->getName().str().c_str(),
                     IsSpare ? Sources.getPresumedLineNumber(At) : 0);
  }
}

// `#pragma clang __debug` can crash, hang, or print past the log.
class QuietAction : public ASTFrontendAction {
  bool BeginSourceFileAction(CompilerInstance &Clang) override {
    auto *Empty = new EmptyPragmaHandler("__debug");
    // This removes the handler of the same name, but never frees it. Only a
    // build with assertions objects to replacing it in one step.
    if (LLVM_ENABLE_ABI_BREAKING_CHECKS)
      Clang.getPreprocessor().RemovePragmaHandler("clang", Empty);
    Clang.getPreprocessor().AddPragmaHandler("clang", Empty);
    return ASTFrontendAction::BeginSourceFileAction(Clang);
  }

protected:
  void EndSourceFileAction() override {
    CompilerInstance &Clang = getCompilerInstance();
    if (Clang.hasASTContext())
      listOverloads(*Clang.getASTContext().getTranslationUnitDecl(), *Sinks);
  }

public:
  const OclSinks *Sinks = nullptr;
};

// Gives an empty body to each kernel whose own was skipped, so that it is
// still emitted.
class EmptyKernels : public ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *Declared : Group)
      fill(*Declared);
    return true;
  }
  static void fill(Decl &Declared) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(Declared))
      for (Decl *Inner : cast<DeclContext>(Declared).decls())
        fill(*Inner);
    auto *Kernel = dyn_cast<FunctionDecl>(&Declared);
    if (!Kernel || !Kernel->hasSkippedBody() ||
        !Kernel->hasAttr<DeviceKernelAttr>())
      return;
    Kernel->setHasSkippedBody(false);
    Kernel->setBody(CompoundStmt::Create(Kernel->getASTContext(), {}, {},
                                         Kernel->getLocation(),
                                         Kernel->getLocation()));
  }
};

// Clang's own action would go on to set up an optimiser that has nothing to do.
class MakeModule : public QuietAction {
  LLVMContext &Context;
  bool SkipsBodies;
  CodeGenerator *Generator = nullptr;

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Clang,
                                                 StringRef Name) override {
    // A function that is made without names could never be given any.
    KeepsNames = !Clang.getCodeGenOpts().DiscardValueNames;
    Clang.getCodeGenOpts().DiscardValueNames =
        !KeepsNames && Context.shouldDiscardValueNames();
    auto Consumer = CreateLLVMCodeGen(Clang, Name, Context);
    Generator = Consumer.get();
    if (!SkipsBodies)
      return Consumer;
    Clang.getFrontendOpts().SkipFunctionBodies = true;
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Both.push_back(std::make_unique<EmptyKernels>());
    Both.push_back(std::move(Consumer));
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }
  void EndSourceFileAction() override {
    if (Generator)
      Result = Generator->ReleaseModule();
    QuietAction::EndSourceFileAction();
  }

public:
  std::unique_ptr<llvm::Module> Result;
  bool KeepsNames = false;
  MakeModule(LLVMContext &Context, bool SkipsBodies)
      : Context(Context), SkipsBodies(SkipsBodies) {}
};

class CheckSource : public QuietAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<ASTConsumer>();
  }
};

// The files, in front of those on the disk.
IntrusiveRefCntPtr<vfs::FileSystem> overlay(ArrayRef<OclFile> Files) {
  if (Files.empty())
    return vfs::getRealFileSystem();
  auto Memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  IntrusiveRefCntPtr<vfs::FileSystem> Disk = vfs::createPhysicalFileSystem();
  // The working directory may have been deleted. This sets only Disk's own.
  if (!Disk->getCurrentWorkingDirectory() &&
      Disk->setCurrentWorkingDirectory("/"))
    return Memory;
  auto Both = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(Disk);
  // Adding the overlay gives it the working directory, which relative names need.
  Both->pushOverlay(Memory);
  for (const OclFile &File : Files)
    Memory->addFile(File.Name, 0,
                    MemoryBuffer::getMemBufferCopy({File.Text, File.Length}));
  return Both;
}

// What clang's driver makes of a command line; null if that is wrong.
std::shared_ptr<CompilerInvocation>
parse(ArrayRef<const char *> Arguments,
      const IntrusiveRefCntPtr<vfs::FileSystem> &Files, raw_ostream &Log) {
  auto Options = CreateAndPopulateDiagOpts(Arguments);
  TextDiagnosticPrinter Printer(Log, *Options);
  Printer.setPrefix("clang");
  CreateInvocationOptions Setup;
  Setup.VFS = Files;
  Setup.Diags = makeIntrusiveRefCnt<DiagnosticsEngine>(
      DiagnosticIDs::create(), *Options, &Printer, false);
  ProcessWarningOptions(*Setup.Diags, *Options, *Files, false);
  auto Invocation = createInvocation(Arguments, Setup);
  return Printer.getNumErrors() ? nullptr : std::move(Invocation);
}

bool run(ArrayRef<const char *> Arguments, ArrayRef<OclFile> Files,
         QuietAction &Action, const OclSinks &Sinks, raw_ostream &Log) {
  Action.Sinks = &Sinks;
  auto FileSystem = overlay(Files);
  BumpPtrAllocator Strings;
  SmallVector<const char *> Expanded(Arguments);
  consumeError(cl::ExpansionContext(Strings, cl::TokenizeGNUCommandLine)
                   .expandResponseFiles(Expanded));
  auto Invocation = parse(Expanded, FileSystem, Log);
  if (!Invocation)
    return false;
  // The driver expects a process that is about to end.
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getCodeGenOpts().DisableFree = false;
  CompilerInstance Clang(Invocation);
  Clang.setVerboseOutputStream(Log);
  Clang.createVirtualFileSystem(FileSystem);
  Clang.createDiagnostics(new Forwarder(Log, Clang.getDiagnosticOpts(), Sinks));
  return Clang.ExecuteAction(Action);
}

void discardNames(llvm::Module &M) {
  for (Function &F : M) {
    for (Argument &Parameter : F.args())
      Parameter.setName("");
    for (BasicBlock &Block : F) {
      Block.setName("");
      for (Instruction &I : Block)
        I.setName("");
    }
  }
}

} // namespace

// Returns null if clang fails. Without a context it only checks the source.
extern "C" LLVMModuleRef OclRunClang(LLVMContextRef Context, bool SkipsBodies,
                                     const char *const *Arguments,
                                     size_t ArgumentCount, const OclFile *Files,
                                     size_t FileCount, const OclSinks *Sinks) {
  std::string Text;
  raw_string_ostream Log(Text);
  std::unique_ptr<llvm::Module> Result;
  if (Context) {
    MakeModule Action(*unwrap(Context), SkipsBodies);
    if (run({Arguments, ArgumentCount}, {Files, FileCount}, Action, *Sinks, Log))
      Result = std::move(Action.Result);
    if (Result && !Action.KeepsNames &&
        !Result->getContext().shouldDiscardValueNames())
      discardNames(*Result);
  } else {
    CheckSource Action;
    run({Arguments, ArgumentCount}, {Files, FileCount}, Action, *Sinks, Log);
  }
  Sinks->Log(Sinks->Data, Text.c_str());
  return wrap(Result.release());
}
