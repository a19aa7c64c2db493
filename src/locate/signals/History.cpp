// The files that changed together with the test.

#include "locate/signals/Signals.h"

#include "culprit/support/Error.h"
#include "text/Display.h"

#include <fmt/core.h>

#include <cmath>

namespace culprit {
namespace {

/// Walking a long history takes seconds, so it is bounded, and kept for this text of the test.
Strings commitsThatChanged(const Mapping &mapping, const std::string &upTo,
                           const std::string &path) {
  constexpr double mostSeconds = 2;
  const Repository &repository = mapping.tree->repository;
  const auto entry = repository.entry(upTo, path);
  if (!entry)
    return {};
  const fs::path file =
      mapping.cache / ("v1-history-" + digest({repository.commonDirectory(), path, entry->id}));
  if (const auto known = mapping.cache.empty() ? std::nullopt : readFile(file))
    return split(*known, "\n");
  const std::string commits = repository.gitWithin(
      mostSeconds, {"log", "--first-parent", "--max-count=15", "--format=%H", upTo, "--", path});
  try {
    if (!mapping.cache.empty())
      writeFile(file, commits);
  } catch (const Error &) {
    return split(commits, "\n"); // the cache only saves time
  }
  return split(commits, "\n");
}

} // namespace

void mapHistory(Mapping &mapping) {
  // A commit that changes more than this is a mechanical update.
  constexpr size_t mostFiles = 80;
  const Subject &subject = mapping.subject;
  const Repository &repository = mapping.tree->repository;
  if (subject.test.text.empty())
    return;
  std::map<std::string, std::pair<double, size_t>> together;
  for (const std::string &id : commitsThatChanged(
           mapping, subject.historyUpTo.empty() ? mapping.tree->commit : subject.historyUpTo,
           subject.test.path)) {
    const Strings parents = repository.has(id) ? repository.commit(id).parents : Strings();
    if (parents.empty() || !repository.has(parents[0]))
      continue;
    auto changes = repository.changes(parents[0], id, mostFiles);
    if (changes.size() > mostFiles)
      continue;
    std::erase_if(changes,
                  [&](const FileChange &change) { return !mapping.index->has(change.path); });
    for (const FileChange &change : changes) {
      together[change.path].first += 1 / std::sqrt(changes.size());
      ++together[change.path].second;
    }
  }
  for (const auto &[path, seen] : together)
    mapping.add(path, 9 * seen.first / (1.5 + seen.first),
                fmt::format("it changed with the test in {}", countOf(seen.second, "commit")));
}

} // namespace culprit
