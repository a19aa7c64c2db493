#include "history/TestSources.h"

#include "history/LitMarks.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// What `pattern` finds in `after` and not in `before`.
Strings addedMatches(const Regex &pattern, const std::string &before, const std::string &after) {
  std::set<std::string_view> known;
  for (const Match &match : pattern.searchAll(before))
    known.insert(trim(match[0]));
  Strings added;
  for (const Match &match : pattern.searchAll(after))
    if (!known.contains(trim(match[0])))
      added.emplace_back(trim(match[0]));
  return added;
}

/// Notes what a change to the lit.local.cfg `file` does to the test at `change.path`.
void readLocalConfiguration(const std::string &file, const std::string &before,
                            const std::string &after, TestSources::Change &change) {
  static const Regex always(R"((?m)^config\.unsupported\s*=\s*True)");
  static const Regex withCondition(R"((?:.*\n)?.*config\.unsupported\b.*)");
  static const Regex computedExcludes(R"((?m)config\.excludes\b[^'"\n]*[^'"\s\[(]\s*$)");
  Strings names = split(change.path.substr(dirName(file).size()), "/");
  for (std::string &name : names)
    name = Regex::quote(name);
  const Regex named(fmt::format(R"(['"](?:{})['"])", join(names, "|")));
  if (!addedMatches(always, before, after).empty())
    change.disabled = file + " made its folder unsupported";
  else if (contains(after, "config.excludes") &&
           !(addedMatches(named, before, after).empty() &&
             addedMatches(computedExcludes, before, after).empty()))
    change.disabled = file + " excludes more tests";
  else if (!addedMatches(withCondition, before, after).empty())
    change.marked = file + " changed where its folder is unsupported";
}

std::string newNameOf(const Repository &repository, const std::string &path,
                      const std::string &older, const std::string &newer) {
  for (const auto &[from, to] : renamesBetween(repository, older, newer))
    if (from == path)
      return to;
  return "";
}

/// The #if and #else lines that are in force at the end of some C++.
Strings openConditions(std::string_view text) {
  static const Regex directive(R"((?m)^[ \t]*#[ \t]*(if|el|endif).*)");
  Strings open;
  for (const Match &match : directive.searchAll(text))
    if (match[1] == "if")
      open.emplace_back(trim(match[0]));
    else if (!open.empty() && match[1] == "el")
      open.back() += trim(match[0]);
    else if (!open.empty())
      open.pop_back();
  return open;
}

constexpr auto notInCheckout = "the checkout does not show the test";

} // namespace

const std::string &TestSources::idOf(const std::string &revision) {
  static const Regex whole("^[0-9a-f]{40}$");
  const auto [entry, isNew] = ids.try_emplace(revision);
  if (!isNew || !context.repository || revision.empty())
    return entry->second;
  if (!whole.matches(revision))
    entry->second = context.repository->tryResolve(revision).value_or("");
  else if (context.repository->has(revision))
    entry->second = revision;
  return entry->second;
}

TestSources::Case TestSources::caseOf(const std::string &commit, const std::string &folder,
                                      const std::string &test) {
  static const Regex comment(R"((?ms)^[ \t]*/\*.*?\*/)");
  static const Regex skip("GTEST_SKIP");
  const Repository &repository = context.repository.value();
  const auto tree = repository.entry(commit, folder);
  if (!tree)
    return {};
  const auto [entry, isNew] = cases.try_emplace(tree->id + test);
  if (!isNew)
    return entry->second;
  // After the program's name come the suite and the case, among the names of any parameters.
  Strings words = split(test.substr(std::min(test.find("./"), test.size())), "/.");
  std::erase_if(words, [](const std::string &word) { return isDigit(word[0]); });
  for (size_t index = 2; index < words.size(); ++index) {
    const Regex definition(fmt::format(R"((?m)^[ \t]*\w*TEST\w*\(\s*{}\s*,\s*{}\s*\))",
                                       Regex::quote(words[index - 1]), Regex::quote(words[index])));
    const auto files = repository.tryGit({"grep", "-lwF", "-e", words[index], tree->id});
    for (const std::string &file : split(files.value_or(""), "\n")) {
      const std::string path = joinPath(folder, file.substr(file.find(':') + 1));
      const std::string text = comment.replaceAll(repository.read(commit, path).value_or(""), "");
      if (const Match match = definition.search(text))
        return entry->second = {path, openConditions(text.substr(0, text.find(match[0]))),
                                skip.searchAll(text).size()};
    }
  }
  return {};
}

TestSources::Change TestSources::ofUnitTest(const std::string &test, const Check &check,
                                            const std::string &failed, const std::string &later) {
  const std::string &folder = check.path;
  // The failure is of a whole program, whose name or whose file's name CMake has to have.
  if (check.filter.empty() || test.ends_with("/failed_to_discover_tests_from_gtest")) {
    Strings words = split(check.target, ".");
    std::erase_if(words, [](const std::string &word) { return word.starts_with("__"); });
    const auto isBuiltAt = [&](const std::string &commit) {
      const auto text = context.repository.value().read(commit, joinPath(folder, "CMakeLists.txt"));
      return text && !words.empty() &&
             Regex(R"((?m)^[^#\n]*\b)" + Regex::quote(words.back()) + R"(\b)").matches(*text);
    };
    if (!isBuiltAt(failed))
      return {notInCheckout};
    return {.disabled = isBuiltAt(later) ? "" : "the test's program was removed"};
  }
  const Case before = caseOf(failed, folder, test);
  if (before.path.empty())
    return {notInCheckout};
  const Case after = caseOf(later, folder, test);
  if (after.path.empty())
    return {.disabled = "the test was deleted or disabled"};
  if (after.conditions != before.conditions && !after.conditions.empty())
    return {fmt::format("it now stands below '{}'", after.conditions.back())};
  return {.isConditional = after.skips > 0,
          .marked = after.skips > before.skips ? after.path + " gained a GTEST_SKIP" : "",
          .path = after.path};
}

TestSources::Change TestSources::ofLitTest(const std::string &path, const SweptBuilder &builder,
                                           const std::string &failed, const std::string &later) {
  static const Regex mark(R"(\b(?:XFAIL|UNSUPPORTED|REQUIRES):.*)");
  const Repository &repository = context.repository.value();
  const auto before = repository.read(failed, path);
  if (!before)
    return {notInCheckout};
  std::string now = path;
  if (!repository.entry(later, path)) {
    const auto [entry, isNew] = newNames.try_emplace(failed + path);
    if (isNew)
      entry->second = newNameOf(repository, path, failed, later);
    now = entry->second;
  }
  const auto after = now.empty() ? std::nullopt : repository.read(later, now);
  if (!after)
    return {.disabled = "the test was deleted"};
  // lit picks its tests by their suffixes, and looks into no folder of inputs.
  if (extension(now) != extension(path) || (contains(now, "/Inputs/") && now != path))
    return {.disabled = "the test was moved to " + now};
  const auto mayHold = [&](const Match &line) {
    return disablesOn(builder, line.str(0), context.rules).value_or(true);
  };
  Change change = {.renamed = now != path,
                   .isConditional = std::ranges::any_of(mark.searchAll(*after), mayHold),
                   .path = now};
  for (auto folder = dirName(now); !folder.empty(); folder = dirName(folder)) {
    const std::string file = joinPath(folder, "lit.local.cfg");
    const auto text = repository.read(later, file);
    if (!text)
      continue;
    change.isConditional |= contains(*text, "config.unsupported");
    // A folder's conditions are new to a test that has moved there.
    const auto former = isUnder(path, folder) ? repository.read(failed, file) : std::nullopt;
    readLocalConfiguration(file, former.value_or(""), *text, change);
  }
  for (const std::string &line : addedMatches(mark, *before, *after))
    if (const auto disables = disablesOn(builder, line, context.rules); disables.value_or(true))
      (disables ? change.disabled : change.marked) = fmt::format("the test was marked '{}'", line);
  return change;
}

bool TestSources::enablesOtherTests(const std::string &path, const std::string &failed,
                                    const std::string &later) {
  constexpr auto marks = "(XFAIL|UNSUPPORTED|REQUIRES):|config.unsupported|GTEST_SKIP";
  static const Regex takenOff(fmt::format("(?m)^-.*(?:{})", marks));
  const auto diff =
      context.repository.value().tryGit({"diff-tree", "-r", "-M", "-U0", "-G", marks, idOf(failed),
                                         idOf(later), "--", ".", ":(exclude,literal)" + path});
  return !diff || takenOff.matches(*diff);
}

int TestSources::mostRemoved(const std::string &failed, const std::string &later) {
  static const Regex macro(R"(TEST\w*\()");
  const auto [entry, isNew] = removed.try_emplace(failed + " " + later);
  if (!isNew || failed == later)
    return entry->second;
  const Repository &repository = context.repository.value();
  for (const FileChange &change : repository.changes(idOf(failed), idOf(later))) {
    if (contains(change.path, "unittests/"))
      entry->second += static_cast<int>(
          macro.searchAll(repository.read(idOf(failed), change.path).value_or("")).size());
    else if (isInTestFolder(change.path) && change.after.id.empty())
      ++entry->second;
  }
  return entry->second;
}

TestSources::Change TestSources::changeOf(const std::string &test, const SweptBuilder &builder,
                                          const std::string &failed, const std::string &later) {
  if (failed.empty() || later.empty())
    return {"the revision of a build is not known"};
  // One revision has the same tests each time.
  if (failed == later)
    return {.isConditional = true};
  if (!context.repository)
    return {"nightly has no checkout to look it up in"};
  for (const std::string &revision : {failed, later})
    if (idOf(revision).empty())
      return {"the checkout lacks " + shortId(revision)};
  const Tree tree = {*context.repository, idOf(failed)};
  const auto check = checkFor({.test = test}, &tree, context.rules);
  if (!check)
    return {notInCheckout};
  return check->hasTestFile() ? ofLitTest(check->path, builder, idOf(failed), idOf(later))
                              : ofUnitTest(test, *check, idOf(failed), idOf(later));
}

} // namespace culprit
