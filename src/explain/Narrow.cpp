#include "explain/Hunks.h"

#include "build/BuildGraph.h"
#include "model/Names.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr auto tooDear = "that would take much longer than the search did; --narrow always does it";

/// What the search for hunks may still spend. It goes by estimates, so that it never begins a
/// build of hours.
class Budget {
public:
  explicit Budget(const Blame &blame) : blame(blame), left(blame.options.narrowingSeconds) {}

  bool affords(const Trial &trial) {
    if (left == HUGE_VAL || blame.experiment.lookUp(trial))
      return true;
    const double seconds = secondsFor(trial);
    if (seconds > left.value_or(0)) {
      ranOut = true;
      return false;
    }
    left = left.value_or(0) - seconds;
    return true;
  }

  bool ranOut = false;

private:
  double secondsFor(const Trial &trial) {
    // Guesses for what no graph prices.
    constexpr double linking = 2;
    constexpr double source = 5;
    constexpr double other = 60;
    const auto &graph = blame.experiment.capture(blame.badEnd(), Capture::Graph).graph;
    Overlay files = filesOf(blame.repository(), trial.source).value_or(Overlay());
    std::erase_if(files, [&](auto &file) { return trial.check.onlyReads(file.first); });
    std::set<size_t> commands;
    double total = files.empty() ? 0 : linking;
    for (const auto &[path, content] : files) {
      if (graph && graph->isWhole && !isCMakeFile(path))
        std::ranges::copy(graph->affectedBy(path), std::inserter(commands, commands.end()));
      else
        total += extension(path).starts_with(".c") || isCMakeFile(path) ? source : other;
    }
    for (const size_t command : commands)
      total += graph->seconds()[command];
    return total;
  }

  const Blame &blame;
  std::optional<double> left;
};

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
  const Undoing undoing = {blame.badEnd(), blame.trials.undoing(positions),
                           blame.revertHelps == true};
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
Remedy carriedToBadEnd(const Blame &blame, const Edit &edit, Budget &budget) {
  const Trial carried = blame.badEnd().with(edit, "");
  if (!filesOf(blame.repository(), carried.source))
    return {{}, "Later commits changed the same lines, so the hunks cannot simply be undone."};
  if (!budget.affords(carried))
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
  Budget budget(blame);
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
