#include "explain/Causes.h"

#include "locate/Hints.h"
#include "locate/Suspects.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {

std::optional<SettledCause> checkCollision(const Blame &blame) {
  const Failure &failure = blame.failure();
  // The proof's passing side shows that the lines passed without the guilty commit.
  if (failure.kind != FailureKind::FileCheck || failure.line == 0 || blame.proof == Proof::Added ||
      blame.trials.isPinned())
    return std::nullopt;
  const Repository &repository = blame.repository();
  const GitCommit &guilty = blame.commit();
  const std::string &base = blame.premergeBase;
  const std::int64_t since =
      base.empty() ? guilty.time - collisionSeconds : repository.commit(base).time;
  const auto writer = recentWriterOfLine(repository, blame.failing.source.commit, failure.file,
                                         failure.line, since - 1);
  if (!writer || *writer == guilty.id || !isAncestor(repository, *writer, guilty.id) ||
      (!base.empty() && isAncestor(repository, *writer, base)))
    return std::nullopt;
  const GitCommit other = repository.commit(*writer);
  Diagnosis diagnosis = {
      Cause::Collision,
      fmt::format("{} wrote the failing lines {} earlier, {}. They pass without this "
                  "commit.",
                  shortId(other.id), formatDuration(static_cast<double>(guilty.time - other.time)),
                  base.empty() ? "so this commit's premerge may not have run them"
                               : "after the base on which premerge ran"),
      fmt::format("Only the author can judge whether the new output is right. If it is, {} {}.",
                  blame.trials.test.generatedBy.empty()
                      ? "update the CHECK lines of"
                      : "run " + blame.trials.test.generatedBy + " on",
                  failure.file),
      summarise(other)};
  if (const auto outputs = outputsOf(blame.passing, blame))
    diagnosis.diff = readableDifference(outputs->first, outputs->second,
                                        patternOf(failure.expected), blame.rules);
  return SettledCause{diagnosis, [&blame] { return updateCheckLines(blame); }};
}

} // namespace culprit
