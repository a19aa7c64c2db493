#include "explain/Causes.h"

#include "locate/Libraries.h"

#include <fmt/core.h>

namespace culprit {

std::optional<Diagnosis> checkMissingLinkDependency(const Blame &blame) {
  const Failure &failure = blame.failure();
  if (failure.kind != FailureKind::Link)
    return std::nullopt;
  const Tree tree = {blame.repository(), blame.failing.source.commit};
  Strings involved = split(failure.target, "/");
  for (const FileChange &change : blame.trials.range.changes(blame.position))
    involved.push_back(change.path);
  const SourceIndex index(tree, sourceRootsFor(tree, blame.rules, involved), blame.indexCache);
  const auto missing = linkFactsOf(failure, tree, index).missingDependency;
  if (!missing)
    return std::nullopt;
  const auto &[user, definer] = *missing;
  return Diagnosis{
      Cause::MissingLinkDependency,
      fmt::format("{} in {} uses {}, which {} defines, and does not link that library.",
                  baseName(user.path), user.library.name, definer.symbol, definer.library.name),
      fmt::format("Add {} to the link components in {}.", definer.library.component(),
                  user.library.listFile)};
}

} // namespace culprit
