// Two commits that each pass alone: one wrote the failing lines, and the other changed the code.

#include "explain/Causes.h"

#include "build/BuildGraph.h"
#include "locate/Hints.h"
#include "locate/Suspects.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The time from which commits may be missing in what the guilty one was tested on.
std::int64_t timeOfBase(const Blame &blame) {
  return blame.premergeBase.empty() ? blame.commit().time - collisionSeconds
                                    : blame.repository().commit(blame.premergeBase).time;
}

std::string timeBetween(const GitCommit &older, const GitCommit &newer) {
  return formatDuration(static_cast<double>(newer.time - older.time));
}

SettledCause collisionWith(const GitCommit &other, std::string why, const Trial &passing,
                           const Blame &blame) {
  const Failure &failure = blame.failure();
  const std::string &script = blame.trials.test.generatedBy;
  Diagnosis diagnosis = {
      Cause::Collision, std::move(why),
      fmt::format("Only the author can judge whether the new output is right. If it is, {} {}.",
                  script.empty() ? "update the CHECK lines of" : "run " + script + " on",
                  failure.file),
      summarise(other)};
  if (const auto outputs = outputsOf(passing, blame))
    diagnosis.diff = readableDifference(outputs->first, outputs->second,
                                        patternOf(failure.expected), blame.rules);
  return {diagnosis, [&blame] { return updateCheckLines(blame); }};
}

/// Takes the writer's changes out of the test. Empty where the test is newer than its parent.
std::optional<Edit> testBefore(const GitCommit &writer, const Blame &blame) {
  const Repository &repository = blame.repository();
  const std::string &parent = writer.parents.at(0);
  const std::string &commit = blame.failing.source.commit;
  const std::string &path = blame.failing.check.path;
  if (!repository.entry(parent, path)) {
    for (const auto &[from, to] : renamesBetween(repository, parent, commit))
      if (to == path)
        return Edit{.files = {{path, contentAt(repository, parent, from)}}};
    return std::nullopt;
  }
  Edit edit = {
      .kind = Edit::Kind::Restore, .commits = {parent}, .paths = {path}, .base = writer.id};
  addOnce(edit.paths, blame.failure().file);
  if (!filesOf(repository, {commit, {edit}}))
    edit.base.clear();
  return edit;
}

/// Whether the guilty commit passes without the writer, as it would have on an older base.
bool passesWithoutWriter(const GitCommit &writer, const Blame &blame) {
  const auto older = testBefore(writer, blame);
  if (!older)
    return true;
  const auto passes = [&](const Trial &trial) {
    return blame.experiment.observeSteadily(trial) == Outcome::Good;
  };
  const std::string what = "with the test from before " + shortId(writer.id);
  const Trial failing = blame.failing.with(*older, what);
  if (passes(failing))
    return true;
  // The older test may fail only because the writer changed the code along with it.
  const Edit code = {Edit::Kind::Revert, {writer.id}};
  const Trial without = failing.with(code, "");
  return !filesOf(blame.repository(), {failing.source.commit, {code}})
              .value_or(Overlay())
              .empty() &&
         !passes(blame.passing.with(*older, what)) && Budget::forCause(blame).affords(without) &&
         passes(without);
}

/// The commits since the guilty one's base that change what the test's tools are built from,
/// newest first.
Strings recentChangesOfCode(const Blame &blame) {
  const Repository &repository = blame.repository();
  const auto reachesTools = [&](const FileChange &change) {
    if (isInTestFolder(change.path) || isDocumentation(change.path))
      return false;
    const auto &graph = blame.experiment.capture(blame.badEnd(), Capture::Graph).graph;
    return !graph || !graph->isWhole || graph->reads(change.path);
  };
  Strings commits =
      split(repository.git(
                {"rev-list", "--first-parent", "--min-parents=1", "--max-count=500",
                 blame.premergeBase.empty()
                     ? fmt::format("--max-age={}", std::max<std::int64_t>(timeOfBase(blame), 0))
                     : "^" + blame.premergeBase,
                 blame.trials.range[blame.position - 1].id}),
            "\n");
  std::erase_if(commits, [&](const std::string &id) {
    return std::ranges::none_of(repository.changes(repository.commit(id).parents.at(0), id),
                                reachesTools);
  });
  return commits;
}

} // namespace

std::optional<SettledCause> checkCollision(const Blame &blame) {
  const Failure &failure = blame.failure();
  // The proof's passing side shows that the lines passed without the guilty commit.
  if (failure.kind != FailureKind::FileCheck || failure.line == 0 || blame.proof == Proof::Added ||
      !blame.trials.check.hasTestFile() || blame.trials.isPinned() || blame.options.isUncommitted)
    return std::nullopt;
  const Repository &repository = blame.repository();
  const GitCommit &guilty = blame.commit();
  const std::string &base = blame.premergeBase;
  const auto writer = recentWriterOfLine(repository, blame.failing.source.commit, failure.file,
                                         failure.line, timeOfBase(blame) - 1);
  if (!writer || *writer == guilty.id || !isAncestor(repository, *writer, guilty.id) ||
      (!base.empty() && isAncestor(repository, *writer, base)))
    return std::nullopt;
  const GitCommit other = repository.commit(*writer);
  if (!passesWithoutWriter(other, blame))
    return std::nullopt;
  SettledCause cause = collisionWith(
      other,
      fmt::format(
          "{} wrote the failing lines {} earlier, {}. Each commit passes without the other.",
          shortId(other.id), timeBetween(other, guilty),
          base.empty() ? "so this commit's premerge may not have run them"
                       : "after the base on which premerge ran"),
      blame.passing, blame);
  cause.wantsHunks = true;
  return cause;
}

std::optional<SettledCause> checkEarlierChange(const Blame &blame, Budget &budget) {
  const Strings commits = blame.options.isUncommitted ? Strings() : recentChangesOfCode(blame);
  const auto without = [&](size_t count) {
    const Strings undone(commits.rend() - static_cast<std::ptrdiff_t>(count), commits.rend());
    return count == 0 ? blame.failing : blame.failing.with({Edit::Kind::Revert, undone}, "");
  };
  const auto passes = [&](size_t count) {
    return budget.affords(without(count)) &&
           blame.experiment.observe(without(count)).outcome == Outcome::Good;
  };
  // Most such changes landed just before, and the newest states are the cheapest to build.
  size_t failing = 0;
  size_t passing = 0;
  while (passing == 0 && failing < commits.size() && !budget.ranOut) {
    const size_t count = std::clamp<size_t>(2 * failing, 1, commits.size());
    (passes(count) ? passing : failing) = count;
  }
  while (passing > failing + 1 && !budget.ranOut) {
    const size_t count = (passing + failing) / 2;
    (passes(count) ? passing : failing) = count;
  }
  if (passing == 0 || budget.ranOut ||
      !makesTheDifference(blame, without(passing), without(failing)))
    return std::nullopt;
  const GitCommit other = blame.repository().commit(commits[passing - 1]);
  return collisionWith(
      other,
      fmt::format("The commit wrote the failing lines, and they pass on the code "
                  "from before {}, which landed {} earlier and changed the output.",
                  shortId(other.id), timeBetween(other, blame.commit())),
      without(passing), blame);
}

} // namespace culprit
