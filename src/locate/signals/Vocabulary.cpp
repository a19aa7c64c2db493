// Intrinsics, instructions, attributes and strings that the test shares with few source files.

#include "locate/signals/Signals.h"

#include <fmt/format.h>

#include <cmath>

namespace culprit {
namespace {

std::string inQuotes(std::string_view name) { return fmt::format("'{}'", name); }

/// Each name of `place` in the longest spelling that the sources have.
Vocabulary asInSources(Mapping &mapping, Place place) {
  Vocabulary names;
  for (const auto &[name, weight] : heaviestOf(mapping.names.at(place)))
    for (const auto &[spelling, share] : spellingsOf(name))
      if (!mapping.usesOf(Role::Mention, spelling).empty()) {
        double &known = names[std::string(spelling)];
        known = std::max(known, weight * std::sqrt(share));
        // TableGen makes V_ADD_F32_e32 from V_ADD_F32, and other code names it in full.
        if (place != Place::Opcode)
          break;
      }
  return names;
}

/// A compound name is deliberate; a plain word may be in both by chance.
std::vector<Lead> leadsFor(const Vocabulary &names) {
  std::vector<Lead> leads;
  for (const auto &[name, weight] : names)
    if (isDistinctive(name))
      leads.push_back({Role::Mention, name, weight, inQuotes(name)});
    else
      leads.push_back({Role::Printed, name, weight * 0.3});
  return leads;
}

void followFailure(Mapping &mapping) {
  std::vector<Lead> leads = leadsFor(vocabularyOfFailure(mapping.subject, mapping.names));
  for (const std::string *line :
       {&mapping.subject.failure->expected, &mapping.subject.failure->actual})
    forEachPhrase(*line, [&](std::string_view phrase) {
      leads.push_back({Role::Phrase, std::string(phrase), 0.5});
    });
  followLeads(mapping, leads, 9, "it has {} from the failure");
}

} // namespace

Vocabulary heaviestOf(const Vocabulary &names, size_t most) {
  std::vector<std::pair<std::string, double>> ranked(names.begin(), names.end());
  std::ranges::stable_sort(ranked, std::greater(), [](const auto &name) { return name.second; });
  ranked.resize(std::min(ranked.size(), most));
  return {ranked.begin(), ranked.end()};
}

bool isInstructionTable(std::string_view path) {
  static const Regex aboutOtherThings("Sched|Register|Features|Processors|CallingConv");
  return path.ends_with(".td") && contains(path, "lib/Target/") &&
         stem(path) != baseName(dirName(path)) && !aboutOtherThings.matches(path);
}

void followLeads(Mapping &mapping, const std::vector<Lead> &leads, double most,
                 std::string_view why, bool (*only)(std::string_view path)) {
  constexpr double weakestShown = 0.3;
  const Strings &files = mapping.index->files();
  const double common = std::max(8.0, static_cast<double>(files.size()) / 30);
  std::map<size_t, std::vector<std::pair<double, const Lead *>>> found;
  for (const Lead &lead : leads) {
    auto uses = mapping.usesOf(lead.role, lead.name);
    if (only != nullptr)
      std::erase_if(uses, [&](const SourceIndex::Use &use) { return !only(files[use.file]); });
    const double rarity = 1 - std::log(uses.size()) / std::log(common);
    if (rarity > 0)
      for (const SourceIndex::Use &use : uses)
        found[use.file].emplace_back(lead.weight * rarity * (1 + 0.15 * std::min(use.level - 1, 4)),
                                     &lead);
  }
  for (auto &[file, own] : found) {
    std::ranges::stable_sort(own, std::greater(), [](const auto &one) { return one.first; });
    // Summing squares lets one rare name count for more than many common ones.
    double squares = 0;
    Strings shown;
    for (const auto &[score, lead] : own) {
      squares += score * score;
      // A plain word speaks only for a file that something else points to.
      if (score >= weakestShown && shown.size() < 2 &&
          (isDistinctive(lead->name) || mapping.isNear(files[file])))
        addOnce(shown, lead->shown);
    }
    const double strength = std::sqrt(squares);
    mapping.add(files[file], most * strength / (1.5 + strength),
                shown.empty() ? "" : fmt::format(fmt::runtime(why), join(shown, " and ")));
  }
}

void mapFailureNames(Mapping &mapping) {
  if (mapping.subject.failure && mapping.subject.failure->expected.empty())
    followFailure(mapping);
}

void mapFailingLine(Mapping &mapping) {
  if (mapping.subject.failure && !mapping.subject.failure->expected.empty())
    followFailure(mapping);
}

void mapIntrinsics(Mapping &mapping) {
  followLeads(mapping, leadsFor(asInSources(mapping, Place::Input)), 7,
              "it handles {}, which the test uses");
}

void mapOpcodes(Mapping &mapping) {
  if (!mapping.runsBackend())
    return;
  std::vector<Lead> leads;
  // An instruction of the input's IR is rarely the machine's too.
  for (const auto &[name, weight] : asInSources(mapping, Place::Opcode))
    if (isDistinctive(name) || !mapping.names.at(Place::Operation).contains(name))
      leads.push_back({Role::Mention, name, weight, inQuotes(name)});
  // An assembler's test is about its instructions. Generated code has many by the way.
  followLeads(mapping, leads, contains(mapping.subject.test.path, "/MC/") ? 14 : 7,
              "it defines or selects {}, which the test checks", isInstructionTable);
}

void mapOperations(Mapping &mapping) {
  const auto uses = [&](std::string_view text) {
    return std::ranges::any_of(mapping.subject.test.runLines,
                               [&](const RunLine &line) { return contains(line.text, text); });
  };
  const bool globalIsel = uses("-global-isel");
  Vocabulary operations = mapping.names.at(Place::Operation);
  for (const auto &[name, weight] : asInSources(mapping, Place::Input))
    if (name.starts_with("llvm."))
      operations[name.substr(name.find('.') + 1)] = weight;
  std::vector<Lead> leads;
  // MLIR's class for "amdgpu.raw_buffer_load" is RawBufferLoadOp.
  if (mapping.subject.test.path.ends_with(".mlir"))
    for (const auto &[name, weight] : mapping.names.at(Place::Opcode))
      if (const size_t dot = name.find('.'); dot != std::string::npos)
        for (const Role role : {Role::Defines, Role::Mention})
          leads.push_back(
              {role, join(wordsOfName(name.substr(dot)), "") + "Op", weight, inQuotes(name)});
  for (const auto &[name, weight] : operations) {
    // As in LowerFDIV and visitFDiv.
    leads.push_back({Role::Topic, name, weight, inQuotes(name)});
    if (globalIsel)
      leads.push_back({Role::Mention, "G_" + name, weight, inQuotes(name)});
  }
  followLeads(mapping, leads, 7, "it has code for {}, which the test uses");
}

void mapCheckedNames(Mapping &mapping) {
  Vocabulary names = asInSources(mapping, Place::Check);
  // The code generator's passes name the instructions too, but an assembler does not run them.
  if (extension(mapping.subject.test.path) != ".s" || !mapping.runsBackend())
    names.merge(asInSources(mapping, Place::Opcode));
  followLeads(mapping, leadsFor(names), 7, "it uses {}, which the test checks",
              [](std::string_view path) {
                return !path.ends_with(".td") || !contains(path, "lib/Target/");
              });
}

void mapPhrases(Mapping &mapping) {
  std::vector<Lead> leads;
  for (const auto &[phrase, weight] : heaviestOf(mapping.names.at(Place::Phrase)))
    // "for a processor" says less than its length suggests.
    leads.push_back({Role::Phrase, phrase, weight, phrase.size() > 15 ? inQuotes(phrase) : ""});
  followLeads(mapping, leads, 7, "it prints {}, which the test expects",
              [](std::string_view path) { return !path.ends_with(".td"); });
}

void mapDiagnostics(Mapping &mapping) {
  const Vocabulary messages = heaviestOf(mapping.names.at(Place::Diagnostic));
  if (messages.empty())
    return;
  mapping.diagnostics->read(*mapping.tree, *mapping.index);
  Vocabulary names;
  for (const auto &[message, weight] : messages)
    if (const std::string name = mapping.diagnostics->nameOf(message); !name.empty())
      names[name] = std::max(names[name], name.starts_with("note_") ? weight / 2 : weight);
  std::vector<Lead> leads;
  for (const auto &[name, weight] : names)
    leads.push_back({Role::Mention, name, weight, name});
  followLeads(mapping, leads, 7, "it reports {}, which the test expects",
              [](std::string_view path) { return !path.ends_with(".td"); });
}

} // namespace culprit
