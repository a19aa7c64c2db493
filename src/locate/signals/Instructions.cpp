// An instruction has one name in IR, another in the selection DAG, a third in TableGen and a fourth
// in assembly. These signals follow it from a test's spelling to the code's.

#include "locate/signals/Signals.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The instruction of a line of IR, MIR or assembly.
std::string instructionIn(std::string_view line) {
  static const Regex instruction(
      // A directive, then a result with its register class and any flags.
      R"(^(?:\W*[A-Z][A-Z0-9_.-]*:)?\s*(?:[^a-zA-Z#;]*(?:\S* )?= (?:(?:tail|nnan|nsw|nuw) )*)?)"
      R"(([A-Za-z][\w.]*)(?:\s|$))");
  return instruction.search(withoutVariables(line)).str(1);
}

/// Without the marks of an encoding or a size, which TableGen's classes add.
Strings spellingsOfMnemonic(std::string_view mnemonic) {
  Strings spellings = {std::string(mnemonic)};
  if (consumeSuffix(mnemonic, "_e32") || consumeSuffix(mnemonic, "_e64") ||
      (!contains(mnemonic, "_") && consumePrefix(mnemonic, "v")))
    spellings.emplace_back(mnemonic);
  if (mnemonic.size() > 3 && contains("bwlq", mnemonic.substr(mnemonic.size() - 1)))
    spellings.emplace_back(mnemonic.substr(0, mnemonic.size() - 1));
  return spellings;
}

/// The families of the records in `table` that print the mnemonic.
void addRecordsPrinting(std::string_view table, const std::string &mnemonic, Strings &records) {
  static const Regex record(R"(^\s*defm? +(\w+))");
  constexpr int longestRecord = 3;
  const std::string opening = '"' + mnemonic;
  for (size_t at = table.find(opening); at != std::string_view::npos;
       at = table.find(opening, at + 1)) {
    const size_t end = at + opening.size();
    if (end < table.size() && isNameCharacter(table[end]))
      continue;
    size_t start = at;
    for (int line = 0; line < longestRecord && start > 0; ++line) {
      start = table.rfind('\n', start - 1);
      start = start == std::string_view::npos ? 0 : start;
      if (const Match match = record.search(table.substr(start, at - start))) {
        addOnce(records, familyOf(match[1]));
        break;
      }
    }
  }
}

/// What the back end's code calls the instruction.
Strings tableGenNamesOf(const std::string &mnemonic, Mapping &mapping) {
  constexpr size_t mostTables = 4;
  if (const std::string_view family = familyOf(mnemonic); !family.empty())
    return {std::string(family)}; // MIR has that name already
  Strings names;
  for (const std::string &spelling : spellingsOfMnemonic(mnemonic)) {
    size_t tables = 0;
    for (const SourceIndex::Use &use : mapping.usesOf(Role::Printed, spelling))
      if (const std::string &path = mapping.index->files()[use.file];
          isInstructionTable(path) && ++tables <= mostTables)
        addRecordsPrinting(mapping.textOf(path), spelling, names);
    if (!names.empty())
      return names;
  }
  // Some classes make the name and the mnemonic from one argument.
  return spellingsOfMnemonic(mnemonic);
}

} // namespace

std::string_view changeIn(const Failure &failure) {
  const std::string vanished = instructionIn(failure.expected);
  const std::string appeared = instructionIn(failure.actual);
  if (vanished.empty() || appeared.empty() || vanished == appeared)
    return "";
  const auto operandsOf = [](std::string_view line, std::string_view instruction) {
    return split(line.substr(std::min(line.size(), line.find(instruction) + instruction.size())),
                 " \t");
  };
  return operandsOf(failure.expected, vanished) == operandsOf(failure.actual, appeared)
             ? "mnemonic"
             : "instruction";
}

void mapChangedInstruction(Mapping &mapping) {
  const auto &failure = mapping.subject.failure;
  if (!failure || failure->expected.empty())
    return;
  const std::string vanished = instructionIn(failure->expected);
  const std::string appeared = instructionIn(failure->actual);
  if (vanished == appeared)
    return;
  std::vector<Lead> leads;
  for (const auto &[name, change] :
       {std::pair(appeared, "appeared in"), std::pair(vanished, "vanished from")}) {
    if (name.empty())
      continue;
    const std::string shown = fmt::format("'{}', which {} the output", name, change);
    if (mapping.runsBackend())
      for (const std::string &record : tableGenNamesOf(name, mapping))
        leads.push_back({Role::Makes, record, 1, shown});
    else
      leads.push_back({Role::Mention, "Create" + name, 1, shown});
  }
  followLeads(mapping, leads, 7, "it makes {}");
}

} // namespace culprit
