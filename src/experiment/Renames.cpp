#include "experiment/Renames.h"

namespace culprit {
namespace {

/// A Google Test suite and case, or a program and "".
using Declared = std::pair<std::string, std::string>;

/// What one commit declares anew, and what it no longer does, each in the order of the source.
struct Declarations {
  std::vector<Declared> added;
  std::vector<Declared> removed;

  /// What became `name`, if anything did.
  std::optional<Declared> formerOf(const Declared &name) const {
    if (const auto sameCase = std::ranges::find(removed, name.second, &Declared::second);
        !name.second.empty() && sameCase != removed.end())
      return *sameCase;
    if (added.size() == removed.size())
      return removed[std::ranges::find(added, name) - added.begin()];
    return std::nullopt;
  }
};

Declarations declarationsIn(const Repository &repository, const std::vector<FileChange> &changes,
                            const Regex &declaration, bool (*mayDeclare)(std::string_view)) {
  Declarations all;
  for (const FileChange &change : changes)
    for (const auto &[entry, list] :
         {std::pair(&change.before, &all.removed), std::pair(&change.after, &all.added)})
      if (mayDeclare(change.path) && contains(toLower(change.path), "test") && !entry->id.empty()) {
        const std::string text = repository.blob(entry->id);
        for (const Match &match : declaration.searchAll(text))
          list->emplace_back(match[1], match[2]);
      }
  const std::vector<Declared> before = all.removed;
  std::erase_if(all.removed, [&](const Declared &name) { return isIn(name, all.added); });
  std::erase_if(all.added, [&](const Declared &name) { return isIn(name, before); });
  return all;
}

std::string withWord(const std::string &text, const std::string &word, const std::string &other) {
  return Regex("\\b" + word + "\\b").replaceAll(text, other);
}

void followUnitTest(const Repository &repository, const CommitRange &range, RenamedCheck &renamed) {
  static const Regex testCase(R"(\b(?:TYPED_)?TEST(?:_[FP])?\s*\(\s*(\w+)\s*,\s*(\w+))");
  static const Regex program(R"(\badd_\w*(?:unittest|executable)\w*\s*\(\s*(\w+)())");
  for (size_t position = range.size(); position > 0; --position) {
    Check check = renamed.checks[position];
    const Strings words = split(check.filter, "./?");
    const auto isOurs = [&](const Declared &name) {
      return isIn(name.first, words) && isIn(name.second, words);
    };
    const auto &changes = range.changes(position);
    const Declarations cases = declarationsIn(repository, changes, testCase, isSourceFile);
    renamed.goodEndHasTest |= std::ranges::any_of(cases.removed, isOurs);
    if (const auto ours = std::ranges::find_if(cases.added, isOurs); ours != cases.added.end())
      if (const auto former = cases.formerOf(*ours)) {
        check.filter = withWord(withWord(check.filter, ours->first, former->first), ours->second,
                                former->second);
        renamed.formerNames.add("case", replaceAll(replaceAll(check.filter, ".", "/"), "?", "/"));
      }
    const Declarations programs = declarationsIn(repository, changes, program, isCMakeFile);
    if (const Declared ours = {check.target, ""}; isIn(ours, programs.added))
      check.target = programs.formerOf(ours).value_or(ours).first;
    renamed.checks[position - 1] = check;
  }
}

/// The file that the failing object is compiled from, if the range touches it.
std::string sourceOfObject(const CommitRange &range, const Check &check) {
  const std::string_view name = stem(check.target);
  if (baseName(check.path) == name)
    return check.path;
  for (size_t position = range.size(); position > 0; --position)
    for (const FileChange &change : range.changes(position))
      if (change.before.id.empty() && baseName(change.path) == name)
        return change.path;
  return "";
}

void followObject(const CommitRange &range, RenamedCheck &renamed) {
  const std::string source = sourceOfObject(range, renamed.checks.back());
  const Strings names = source.empty() ? Strings() : range.namesOf(source);
  for (size_t position = 0; position < names.size(); ++position)
    if (!names[position].empty() && names[position] != source)
      renamed.checks[position].path = names[position];
}

} // namespace

RenamedCheck followRenames(const Repository &repository, const CommitRange &range,
                           const Check &check, const Failure &failure) {
  RenamedCheck renamed = {std::vector(range.size() + 1, check)};
  if (check.kind == Check::Kind::LitTest) {
    const Strings names = range.namesOf(check.path);
    for (size_t position = 0; position < names.size(); ++position)
      renamed.checks[position].path = names[position];
    renamed.goodEndHasTest = !names[0].empty();
  } else if (check.kind == Check::Kind::UnitTest) {
    followUnitTest(repository, range, renamed);
  } else if (check.target.ends_with(".o")) {
    followObject(range, renamed);
  }
  if (isSourceFile(failure.file))
    for (const std::string &name : range.namesOf(failure.file))
      if (name != failure.file)
        renamed.formerNames.add("file", baseName(name));
  return renamed;
}

} // namespace culprit
