// Reads a few functions of a large library. Declared in ../ffi.rs.
//
// LLVM's lazy reader skips the bodies, but still makes every function: 10,000
// for libclc, which takes longer than all the rest of a small compile. So it is
// given a copy of the bitcode in which an `i32 undef` stands for each function
// that nobody has asked for. That keeps the numbers by which bitcode refers to
// values. A call of such a stand-in is an error to the reader.

#include "llvm/ADT/SetVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"
#include "llvm/Bitstream/BitstreamWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include <deque>

using namespace llvm;

namespace {

template <typename T> bool read(Expected<T> Result, T &Value) {
  return !errorToBool(std::move(Result).moveInto(Value));
}

// Each method returns false for bitcode that it does not understand.
class Excerpt {
  // The fields of a function's record, and the linkages internal and private.
  enum : uint8_t { NameStart, NameLength, IsDeclaration = 4, Linkage };
  enum : uint8_t { Internal = 3, Private = 9 };

  StringRef Bitcode, Strings;
  const DenseSet<StringRef> &Wanted;
  BitstreamCursor In;
  BitstreamWriter Out;
  SmallVector<uint64_t, 32> Record;
  // For each body that is still to come, whether it is kept.
  std::deque<bool> Bodies;
  unsigned StandIns = 0;
  bool HasAny = false;

  void writeStandIns() {
    if (!StandIns)
      return;
    Out.EnterSubblock(bitc::CONSTANTS_BLOCK_ID, 2);
    for (; StandIns; --StandIns)
      Out.EmitRecord(bitc::CST_CODE_UNDEF, ArrayRef<unsigned>());
    Out.ExitBlock();
  }

  bool copyRecord(unsigned Abbreviation) {
    unsigned Code = 0;
    Record.clear();
    if (!read(In.readRecord(Abbreviation, Record), Code) ||
        Code == bitc::MODULE_CODE_ALIAS || Code == bitc::MODULE_CODE_IFUNC)
      return false;
    bool IsLong = Record.size() > Linkage;
    bool HasBody =
        Code == bitc::MODULE_CODE_FUNCTION && IsLong && !Record[IsDeclaration];
    bool IsWanted =
        (HasBody || (Code == bitc::MODULE_CODE_GLOBALVAR && IsLong)) &&
        Wanted.contains(Strings.substr(Record[NameStart], Record[NameLength]));
    HasAny |= IsWanted;
    if (HasBody) {
      Bodies.push_back(Record[Linkage] == Internal ||
                       Record[Linkage] == Private || IsWanted);
      if (!Bodies.back())
        return ++StandIns;
    }
    writeStandIns();
    // This and the symbol table say where the bodies were.
    if (Code != bitc::MODULE_CODE_VSTOFFSET)
      Out.EmitRecord(Code, Record);
    return true;
  }

  bool copyBlock(unsigned ID) {
    uint64_t Header = In.GetCurrentBitNo();
    if (errorToBool(In.SkipBlock()))
      return false;
    bool IsKept =
        ID != bitc::VALUE_SYMTAB_BLOCK_ID && ID != bitc::SYMTAB_BLOCK_ID;
    if (ID == bitc::FUNCTION_BLOCK_ID) {
      // Every symbol comes before the first body, so the answer is known by now.
      DefinesNone = !HasAny;
      if (DefinesNone || Bodies.empty())
        return false;
      IsKept = Bodies.front();
      Bodies.pop_front();
    }
    if (!IsKept)
      return true;
    // After the width of its codes, a block consists of whole words.
    SimpleBitstreamCursor Block(Bitcode);
    cantFail(Block.JumpToBit(Header));
    unsigned Width = cantFail(Block.ReadVBR(bitc::CodeLenWidth));
    Block.SkipToFourByteBoundary();
    writeStandIns();
    Out.EmitCode(bitc::ENTER_SUBBLOCK);
    Out.EmitVBR(ID, bitc::BlockIDWidth);
    Out.EmitVBR(Width, bitc::CodeLenWidth);
    Out.emitBlob(Bitcode.slice(Block.getCurrentByteNo(), In.getCurrentByteNo()),
                 /*ShouldEmitSize=*/false);
    return true;
  }

  bool copyModule() {
    if (errorToBool(In.EnterSubBlock(bitc::MODULE_BLOCK_ID)))
      return false;
    Out.EnterSubblock(bitc::MODULE_BLOCK_ID, 3);
    BitstreamEntry Next = BitstreamEntry::getError();
    while (read(In.advance(), Next) &&
           (Next.Kind == BitstreamEntry::Record     ? copyRecord(Next.ID)
            : Next.Kind == BitstreamEntry::SubBlock ? copyBlock(Next.ID)
                                                    : false))
      ;
    Out.ExitBlock();
    return Next.Kind == BitstreamEntry::EndBlock;
  }

public:
  // Whether the copy has stopped because no wanted symbol is defined.
  bool DefinesNone = false;

  Excerpt(StringRef Bitcode, StringRef Strings,
          const DenseSet<StringRef> &Wanted, SmallVectorImpl<char> &Copy)
      : Bitcode(Bitcode), Strings(Strings), Wanted(Wanted), In(Bitcode),
        Out(Copy) {}

  bool copyFile() {
    SimpleBitstreamCursor::word_t Magic = 0;
    if (!Bitcode.starts_with("BC") || !read(In.Read(32), Magic))
      return false;
    Out.Emit(Magic, 32);
    BitstreamEntry Next;
    while (!In.AtEndOfStream())
      if (!read(In.advance(), Next) || Next.Kind != BitstreamEntry::SubBlock ||
          !(Next.ID == bitc::MODULE_BLOCK_ID ? copyModule()
                                             : copyBlock(Next.ID)))
        return false;
    return true;
  }
};

// Reads the bodies of the wanted functions, and of all that they call.
bool readBodies(Module &Library, const DenseSet<StringRef> &Wanted) {
  SetVector<Function *> Reached;
  for (Function &F : Library)
    if (Wanted.contains(F.getName()))
      Reached.insert(&F);
  for (size_t Index = 0; Index < Reached.size(); ++Index) {
    if (errorToBool(Reached[Index]->materialize()))
      return false;
    for (Instruction &I : instructions(Reached[Index]))
      for (Value *Operand : I.operands())
        if (auto *Callee = dyn_cast<Function>(Operand))
          Reached.insert(Callee);
  }
  return true;
}

} // namespace

// The part of a library that defines what User declares. Returns null if the
// whole must be read, or none of it; HasAny says which.
extern "C" LLVMModuleRef OclReadExcerpt(LLVMModuleRef User, const char *Start,
                                        size_t Length, bool *HasAny) {
  *HasAny = true;
  StringRef Bitcode(Start, Length);
  BitcodeFileContents File;
  if (!read(getBitcodeFileContents({Bitcode, "module"}), File) ||
      File.Mods.size() != 1 || File.Mods[0].getStrtab().empty())
    return nullptr;
  StringRef Strings = File.Mods[0].getStrtab();
  DenseSet<StringRef> Wanted;
  for (GlobalValue &Symbol : unwrap(User)->global_values())
    if (Symbol.isDeclarationForLinker() &&
        !Symbol.getName().starts_with("llvm."))
      Wanted.insert(Symbol.getName());
  *HasAny = any_of(Wanted, [&](StringRef It) { return Strings.contains(It); });

  SmallVector<char, 0> Copy;
  if (!*HasAny)
    return nullptr;
  if (Excerpt Writer(Bitcode, Strings, Wanted, Copy); !Writer.copyFile()) {
    *HasAny = !Writer.DefinesNone;
    return nullptr;
  }
  auto Buffer = std::make_unique<SmallVectorMemoryBuffer>(std::move(Copy),
                                                          "module", false);
  std::unique_ptr<Module> Library;
  LLVMContext &Context = unwrap(User)->getContext();
  if (!read(getOwningLazyBitcodeModule(std::move(Buffer), Context), Library) ||
      !readBodies(*Library, Wanted))
    return nullptr;
  return wrap(Library.release());
}
