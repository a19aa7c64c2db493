#include "history/TestSources.h"

#include "history/LitMarks.h"
#include "run/Check.h"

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

bool TestSources::hasCase(const std::string &commit, const std::string &folder,
                          const std::string &name) {
  const Repository &repository = context.repository.value();
  const auto tree = repository.entry(commit, folder);
  if (!tree)
    return false;
  const auto [entry, isNew] = cases.try_emplace(tree->id + name);
  // As a whole word, which DISABLED_Name is not.
  if (isNew)
    entry->second = repository.tryGit({"grep", "-qwF", "-e", name, tree->id}).has_value();
  return entry->second;
}

TestSources::Change TestSources::ofLitTest(const std::string &path, const SweptBuilder &builder,
                                           const std::string &failed, const std::string &later) {
  static const Regex mark(R"(\b(?:XFAIL|UNSUPPORTED|REQUIRES):.*)");
  const Repository &repository = context.repository.value();
  const auto before = repository.read(failed, path);
  if (!before)
    return {};
  std::string now = path;
  if (!repository.entry(later, path)) {
    const auto [entry, isNew] = newNames.try_emplace(failed + path);
    if (isNew)
      entry->second = newNameOf(repository, path, failed, later);
    now = entry->second;
  }
  const auto after = now.empty() ? std::nullopt : repository.read(later, now);
  if (!after)
    return {true, false, "the test was deleted"};
  // lit picks its tests by their suffixes, and looks into no folder of inputs.
  if (extension(now) != extension(path) || (contains(now, "/Inputs/") && now != path))
    return {true, false, "the test was moved to " + now};
  Change change = {.known = true, .renamed = now != path, .path = now};
  for (auto folder = dirName(now); !folder.empty(); folder = dirName(folder)) {
    const std::string file = joinPath(folder, "lit.local.cfg");
    if (const auto text = repository.read(later, file))
      readLocalConfiguration(file, repository.read(failed, file).value_or(""), *text, change);
  }
  for (const std::string &line : addedMatches(mark, *before, *after))
    if (const auto disables = disablesOn(builder, line, context.rules); disables.value_or(true))
      (disables ? change.disabled : change.marked) = fmt::format("the test was marked '{}'", line);
  return change;
}

bool TestSources::enablesOtherTests(const std::string &path, const std::string &failed,
                                    const std::string &later) {
  constexpr auto marks = "(XFAIL|UNSUPPORTED|REQUIRES):|config.unsupported|GTEST_SKIP";
  static const Regex removed(fmt::format("(?m)^-.*(?:{})", marks));
  const auto diff =
      context.repository.value().tryGit({"diff-tree", "-r", "-M", "-U0", "-G", marks, idOf(failed),
                                         idOf(later), "--", ".", ":(exclude,literal)" + path});
  return !diff || removed.matches(*diff);
}

TestSources::Change TestSources::changeOf(const std::string &test, const SweptBuilder &builder,
                                          const std::string &failed, const std::string &later) {
  if (idOf(failed).empty() || idOf(later).empty() || idOf(failed) == idOf(later))
    return {};
  const Tree tree = {context.repository.value(), idOf(failed)};
  const auto check = checkFor({.test = test}, &tree, context.rules);
  if (!check)
    return {};
  if (check->hasTestFile())
    return ofLitTest(check->path, builder, idOf(failed), idOf(later));
  const std::string name(baseName(test));
  if (!hasCase(idOf(failed), check->path, name))
    return {};
  return {true, false,
          hasCase(idOf(later), check->path, name) ? "" : "the test was deleted or disabled"};
}

} // namespace culprit
