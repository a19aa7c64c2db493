#include "run/Numbers.h"

#include <fmt/format.h>
#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Object/ELF.h>

namespace culprit {
namespace {

using CodeObject = llvm::object::ELF64LEFile;

template <typename Value> Value orNothing(llvm::Expected<Value> expected) {
  return llvm::expectedToOptional(std::move(expected)).value_or(Value());
}

std::string describeSymbols(const CodeObject &object, const CodeObject::Elf_Shdr &table) {
  const llvm::StringRef names = orNothing(object.getStringTableForSymtab(table));
  std::string text;
  for (const auto &symbol : orNothing(object.symbols(&table)))
    if (symbol.getType() == llvm::ELF::STT_FUNC && symbol.isDefined())
      text += fmt::format("; -- Begin function {}\n; codeLenInByte = {}\n",
                          orNothing(symbol.getName(names)).str(), uint64_t{symbol.st_size});
  return text;
}

std::string describeNotes(const CodeObject &object, const CodeObject::Elf_Shdr &section) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::Error damage = llvm::Error::success();
  for (const auto &note : object.notes(section, damage))
    if (llvm::msgpack::Document metadata;
        note.getType() == llvm::ELF::NT_AMDGPU_METADATA &&
        metadata.readFromBlob(note.getDescAsStringRef(section.sh_addralign), /*Multi=*/false))
      metadata.toYAML(stream);
  llvm::consumeError(std::move(damage));
  return text;
}

} // namespace

std::string describeCodeObjects(std::string_view bytes) {
  constexpr std::string_view magic = "\177ELF\2\1";
  std::string text;
  // One may stand in a bundle, or in the host's object.
  for (size_t at = bytes.find(magic); at != std::string_view::npos;
       at = bytes.find(magic, at + 1)) {
    const std::string aligned(bytes.substr(at));
    const auto object = llvm::expectedToOptional(CodeObject::create(aligned));
    if (!object || object->getHeader().e_machine != llvm::ELF::EM_AMDGPU)
      continue;
    for (const auto &section : orNothing(object->sections())) {
      if (section.sh_type == llvm::ELF::SHT_SYMTAB)
        text += describeSymbols(*object, section);
      else if (section.sh_type == llvm::ELF::SHT_NOTE)
        text += describeNotes(*object, section);
    }
  }
  return text;
}

} // namespace culprit
