// The files that changed together with the test, or with the tests near it.

#include "locate/signals/Signals.h"

#include "text/Display.h"

#include <fmt/format.h>

#include <cmath>

namespace culprit {
namespace {

struct Together {
  double weight = 0;
  size_t commits = 0;
};

/// Sums up the commits that changed both a file and a test whose `closeness` is above 0. A commit
/// counts half when `halfAge` others have followed it.
template <typename Closeness>
std::map<std::string, Together> changedTogether(const Mapping &mapping, double halfAge,
                                                Closeness closeness) {
  const Strings &paths = mapping.log->paths();
  std::vector<double> known(paths.size(), -1);
  std::unordered_map<ChangeLog::PathId, Together> byId;
  for (size_t age = 0; age < mapping.commits.size(); ++age) {
    const ChangeLog::Commit &commit = *mapping.commits[age];
    if (commit.sources.empty())
      continue;
    double closest = 0;
    for (const ChangeLog::PathId test : commit.tests) {
      if (known[test] < 0)
        known[test] = closeness(paths[test]);
      closest = std::max(closest, known[test]);
    }
    if (closest == 0)
      continue;
    for (const ChangeLog::PathId source : commit.sources) {
      Together &together = byId[source];
      together.weight += closest * commit.tie() / (1 + static_cast<double>(age) / halfAge);
      ++together.commits;
    }
  }
  std::map<std::string, Together> files;
  for (const auto &[id, together] : byId)
    if (mapping.index->has(paths[id]) && !mapping.isForOtherBackend(paths[id]))
      files[paths[id]] = together;
  return files;
}

} // namespace

void mapTestHistory(Mapping &mapping) {
  const auto isTheTest = [&](const std::string &path) { return path == mapping.subject.test.path; };
  for (const auto &[path, together] : changedTogether(mapping, 4000, isTheTest))
    mapping.add(path, 2 * std::log1p(together.weight / 0.06),
                fmt::format("it changed with the test in {}", countOf(together.commits, "commit")));
}

void mapFolderHistory(Mapping &mapping) {
  const std::string &test = mapping.subject.test.path;
  const std::string folder = std::string(dirName(test)) + "/";
  const std::string_view type = extension(test);
  // The folders within one such as llvm/test/Transforms/InstCombine stand in for each other a
  // little.
  Strings parts = split(folder, "/");
  parts.resize(std::min<size_t>(parts.size(), folder.starts_with("llvm/") ? 4 : 3));
  const std::string family = join(parts, "/") + "/";
  const auto files = changedTogether(mapping, 100, [&](const std::string &path) {
    if (!path.starts_with(family))
      return 0.0;
    const bool isBeside =
        path.starts_with(folder) && path.find('/', folder.size()) == std::string::npos;
    return (isBeside ? 1 : 0.05) * (path.ends_with(type) ? 1 : 0.3);
  });
  double total = 0.05;
  double changes = 0;
  for (const auto &[path, together] : files) {
    total += together.weight;
    changes += static_cast<double>(together.commits);
  }
  // A history of a few commits says little about a folder.
  const double trust = changes / (changes + 3);
  for (const auto &[path, together] : files)
    mapping.add(path, trust * std::log1p(together.weight / total / 0.002),
                together.weight < total / 100 || together.commits < 2
                    ? ""
                    : fmt::format("it changed with nearby tests in {}",
                                  countOf(together.commits, "commit")));
}

} // namespace culprit
