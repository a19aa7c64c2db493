#include "history/TestSources.h"

#include "run/Check.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The first line that `pattern` finds in `after` and not in `before`, or "".
std::string addedLine(const Regex &pattern, const std::string &before, const std::string &after) {
  std::set<std::string_view> known;
  for (const Match &match : pattern.searchAll(before))
    known.insert(trim(match[0]));
  for (const Match &match : pattern.searchAll(after))
    if (!known.contains(trim(match[0])))
      return std::string(trim(match[0]));
  return "";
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

TestSources::Change TestSources::ofLitTest(const std::string &path, const std::string &failed,
                                           const std::string &later) {
  static const Regex mark(R"(\b(?:XFAIL|UNSUPPORTED|REQUIRES):.*)");
  static const Regex setting(R"(config\.(?:unsupported|excludes)\b.*)");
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
  Change change = {true, now != path};
  if (const std::string line = addedLine(mark, *before, *after); !line.empty())
    change.disabled = fmt::format("the test was marked '{}'", line);
  for (auto folder = dirName(now); change.disabled.empty() && !folder.empty();
       folder = dirName(folder)) {
    const std::string file = joinPath(folder, "lit.local.cfg");
    if (const std::string line = addedLine(setting, repository.read(failed, file).value_or(""),
                                           repository.read(later, file).value_or(""));
        !line.empty())
      change.disabled = fmt::format("{} gained '{}'", file, line);
  }
  return change;
}

TestSources::Change TestSources::changeOf(const std::string &test, const std::string &failed,
                                          const std::string &later) {
  if (idOf(failed).empty() || idOf(later).empty() || idOf(failed) == idOf(later))
    return {};
  const Tree tree = {context.repository.value(), idOf(failed)};
  const auto check = checkFor({.test = test}, &tree, context.rules);
  if (!check)
    return {};
  if (check->hasTestFile())
    return ofLitTest(check->path, idOf(failed), idOf(later));
  const std::string name(baseName(test));
  if (!hasCase(idOf(failed), check->path, name))
    return {};
  return {true, false,
          hasCase(idOf(later), check->path, name) ? "" : "the test was deleted or disabled"};
}

} // namespace culprit
