#include "explain/Hunks.h"

#include "explain/Budget.h"
#include "model/Names.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr auto tooDear = "that would take much longer than the search did; --narrow always does it";

/// A failing trial, and the edit that undoes the whole commit there.
struct Undoing {
  Trial failing;
  Edit edit;
  /// The search has shown that this passes steadily.
  bool isProven = false;

  Overlay files(const Repository &repository) const {
    return filesOf(repository, {failing.source.commit, {edit}}).value_or(Overlay());
  }
};

/// The bad end with these positions reverted, if it passes.
std::optional<Undoing> atBadEnd(const Blame &blame, const std::vector<size_t> &positions,
                                Budget &budget) {
  if (blame.proof == Proof::Revert)
    return Undoing{blame.failing, blame.passing.source.edits.back(), true};
  Undoing undoing = {blame.badEnd(), blame.trials.undoing(positions), blame.revertHelps == true};
  const Trial reverted = undoing.failing.with(undoing.edit, "");
  if (undoing.files(blame.repository()).empty() || !budget.affords(reverted) ||
      blame.experiment.observe(reverted).outcome == Outcome::Untestable ||
      blame.experiment.lookUp(reverted) != Outcome::Good)
    return std::nullopt;
  return undoing;
}

/// Here the commit's edits to the test are among the hunks.
std::optional<Undoing> atCommit(const Blame &blame) {
  const RangeTrials &trials = blame.trials;
  Edit edit = {.kind = Edit::Kind::Restore,
               .commits = {trials.range[blame.position - 1].id},
               .base = blame.commit().id};
  for (const FileChange &change : trials.range.changes(blame.position))
    if (isPlainTest(change.path) ? trials.isTestInput(change.path) && change.isEdit()
                                 : !isDocumentation(change.path) || trials.isTestInput(change.path))
      edit.paths.push_back(change.path);
  return blame.proof == Proof::Boundary && !edit.paths.empty()
             ? std::optional(Undoing{blame.failing, edit})
             : std::nullopt;
}

class HunkSearch {
public:
  HunkSearch(const Blame &blame, Undoing whole, Budget &budget)
      : undoing(std::move(whole)),
        hunks(blame, undoing.failing.source.commit, undoing.files(blame.repository())),
        blame(blame), budget(budget) {}

  /// Empty where the control disagrees.
  std::optional<Subset> run() {
    Subset fewest = hunks.all();
    if (hunks.size() > 1 && blame.options.narrowingSeconds) {
      announce("narrowing the commit down from " + countOf(hunks.size(), "hunk"));
      fewest = fewestThatSuffice(hunks.ranked(), [&](auto &subset) { return attempt(subset); });
      searched = !budget.ranOut;
    }
    if (undoing.isProven && fewest.size() == hunks.size())
      return fewest;
    if (fewest.empty())
      return std::nullopt;
    const Trial trial = trialOf(fewest);
    return budget.affords(trial) && makesTheDifference(blame, trial, undoing.failing)
               ? std::optional(fewest)
               : std::nullopt;
  }

  /// No smaller subset went untried.
  bool isComplete() const { return searched || hunks.size() == 1; }

  Edit editOf(const Subset &subset) const {
    Edit edit = undoing.edit;
    if (subset.size() < hunks.size())
      edit.hunks.assign(subset.begin(), subset.end());
    return edit;
  }

  const Undoing undoing;
  const Hunks hunks;

private:
  Trial trialOf(const Subset &subset) const {
    const GuiltyHunk first = hunks.describe({*subset.begin()}).front();
    return undoing.failing.with(
        editOf(subset),
        fmt::format("without the hunk at {}:{}{}", baseName(first.path), first.line,
                    subset.size() > 1 ? fmt::format(" and {} more", subset.size() - 1) : ""));
  }

  std::optional<Subset> attempt(Subset subset) {
    constexpr int mostRepairs = 3;
    for (int repairs = 0; repairs <= mostRepairs && subset.size() < hunks.size(); ++repairs) {
      const Trial trial = trialOf(subset);
      if (!budget.affords(trial))
        break;
      const Outcome outcome = blame.experiment.observe(trial).outcome;
      announce(fmt::format("{}: {}", trial.label(), nameOf(outcome)));
      // One pass of a flaky test says little.
      if (outcome == Outcome::Good &&
          (blame.difference == 1 || makesTheDifference(blame, trial, undoing.failing)))
        return subset;
      std::vector<Failure> errors = blame.experiment.failuresOf(trial);
      std::erase_if(errors, [](const Failure &error) { return !error.isBuildFailure(); });
      Subset more = outcome == Outcome::Untestable ? hunks.calledForBy(errors, subset) : Subset();
      if (more.empty())
        break;
      subset.merge(more);
    }
    return subset.size() == hunks.size() ? std::optional(subset) : std::nullopt;
  }

  const Blame &blame;
  Budget &budget;
  bool searched = false;
};

/// Tries at the bad end what made the test pass at the guilty commit.
Remedy carriedToBadEnd(const Blame &blame, Edit edit, Budget &budget) {
  const Repository &repository = blame.repository();
  if (!filesOf(repository, blame.badEnd().with(edit, "").source)) {
    const std::string &guilty = blame.commit().id;
    const auto files = carryClosely(repository, blame.trials.range.bad().id, guilty,
                                    filesOf(repository, {guilty, {edit}}).value_or(Overlay()));
    if (!files || files->empty())
      return {{}, "Later commits changed the same lines, so the hunks cannot simply be undone."};
    edit = {.files = *files};
  }
  if (!budget.affords(blame.badEnd().with(edit, "")))
    return {{},
            fmt::format("Undoing the hunks was not tried at the bad end, because {}.", tooDear)};
  return prove(blame, blame.badEnd(), edit, "the guilty hunks undone");
}

/// Where several commits each break the test, only undoing them all can help.
Remedy undoEveryCulprit(const Blame &blame, Budget &budget) {
  std::vector<size_t> positions = blame.also;
  positions.insert(positions.begin(), blame.position);
  const auto undoing = atBadEnd(blame, positions, budget);
  if (undoing &&
      makesTheDifference(blame, undoing->failing.with(undoing->edit, ""), undoing->failing))
    return {undoing->files(blame.repository())};
  return {{}, "Other commits break the test too, and undoing them all was not shown to help."};
}

Remedy withoutHunks(const Blame &blame, const Budget &budget) {
  if (budget.ranOut)
    return {{}, fmt::format("The commit's hunks were not tried, because {}.", tooDear)};
  return {{},
          blame.proof == Proof::Added
              ? "The commit adds the test, so it cannot simply be undone."
              : "Undoing the commit's hunks did not make the test pass steadily."};
}

} // namespace

Remedy narrow(const Blame &blame, bool wantsPatch, Explained &explained) {
  Budget budget(blame, blame.options.narrowingSeconds.value_or(0));
  auto undoing =
      blame.revertHelps == false ? std::nullopt : atBadEnd(blame, {blame.position}, budget);
  if (!undoing && blame.options.narrowingSeconds)
    undoing = atCommit(blame);
  if (!undoing)
    return withoutHunks(blame, budget);
  budget.ranOut = false;
  HunkSearch search(blame, *undoing, budget);
  const auto fewest = search.run();
  if (!fewest)
    return withoutHunks(blame, budget);

  const bool names = search.isComplete() && blame.options.narrowingSeconds;
  if (names) {
    explained.hunks = search.hunks.describe(*fewest);
    explained.hunksSearched = search.hunks.size();
    if (const GuiltyHunk &first = explained.hunks.front(); blame.learned.hunks.empty())
      announce(
          fmt::format("guilty lines: {}:{}{}", first.path, first.line,
                      fewest->size() > 1 ? fmt::format(" and {} more", fewest->size() - 1) : ""));
  } else if (budget.ranOut) {
    explained.notes.push_back(
        fmt::format("The guilty lines were not singled out, because {}.", tooDear));
  }
  const std::string &badEnd = blame.trials.range.bad().id;
  if (!wantsPatch || undoing->failing.source.commit == badEnd)
    return {search.hunks.undo(*fewest)};
  if (!blame.also.empty())
    return undoEveryCulprit(blame, budget);
  Remedy remedy = carriedToBadEnd(blame, search.editOf(*fewest), budget);
  if (const Hunks there(blame, badEnd, remedy.files); names && there.size() > 0)
    explained.hunks = there.describe(there.all());
  return remedy;
}

} // namespace culprit
