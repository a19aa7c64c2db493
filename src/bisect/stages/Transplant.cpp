// For a user's build that is far from the bad end: the suspects are brought to it instead.

#include "bisect/NearBuild.h"
#include "bisect/stages/Shared.h"
#include "log/Paths.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// On an older tree, many a commit fails in the same way for another reason.
bool hasLoggedDetails(const Failure &logged, const Failure *shown) {
  const auto agrees = [&](std::string Failure::*detail) {
    return (logged.*detail).empty() || stableText(logged.*detail) == stableText(shown->*detail);
  };
  return shown != nullptr && agrees(&Failure::message) && agrees(&Failure::expected) &&
         agrees(&Failure::actual);
}

bool showsLoggedFailure(const Case &at, const Trial &trial) {
  return at.experiment.observe(trial).outcome == Outcome::Bad &&
         hasLoggedDetails(at.job.failure, at.experiment.failureIn(trial));
}

const std::vector<Suspect> &suspectsOf(const Case &at) {
  return at.request.findings.at(at.job.index).suspects;
}

/// Names the probe by commits that the user has.
void nameByBuiltCommit(const Transplanted &found, ProbeRecord &probe) {
  const ShortHistory &history = found.history;
  const auto position = history.range.positionOf(probe.commit);
  probe.commit = found.built;
  if (!position || *position + history.older == history.built)
    return;
  const std::string change =
      *position < history.built
          ? "without " + countOf(history.built - *position, "later suspect")
          : fmt::format("with {} added",
                        countOf(*position + history.older - history.built, "commit"));
  probe.experiment = change + (probe.experiment.empty() ? "" : ", ") + probe.experiment;
}

size_t positionInRange(const Case &at, const ShortHistory &history, size_t position) {
  return position == 0 ? 0
                       : at.request.range.positionOf(history.range.changer(position).id).value();
}

/// Empty where the trial's build does not say all that it read.
std::optional<Bearing> bearingOn(const Case &at, const RangeTrials &whole, const Trial &trial) {
  const auto graph = at.experiment.capture(trial, Capture::Graph).graph;
  if (!graph || !graph->isWhole)
    return std::nullopt;
  return Bearing(whole, at.request.context.rules, trial.source.commit, graph,
                 Trace(at.experiment.capture(trial, Capture::Trace).trace));
}

/// By the run that fails at the end of the history. Empty where that cannot be told.
std::optional<LeftOut> leftOutOf(const Case &at, const RangeTrials &whole, const std::string &built,
                                 const ShortHistory &history, const Searched &search,
                                 const Bearing *onBuilt) {
  const size_t position = positionInRange(at, history, search.position());
  const auto bearing = bearingOn(at, whole, search.trials.at(history.range.size()));
  if (!bearing || history.lastStuck > position)
    return std::nullopt;
  return leftOutAfter(needsEarlierCommits(search.conclusion.result) ? 0 : position, whole, built,
                      history, *bearing, onBuilt);
}

/// What the search of the short history says of the whole range.
Verdict verdictForRange(const Case &at, const Transplanted &found, const Searched &search) {
  Conclusion conclusion = search.conclusion;
  SearchResult &result = conclusion.result;
  const bool isAdded = search.position() > found.history.built;
  result.proof = isAdded ? Proof::Transplant : Proof::Revert;
  for (size_t *position : {result.positions.data(), &result.superseded, &result.without})
    *position = positionInRange(at, found.history, *position);
  const Request &request = at.request;
  Verdict verdict =
      verdictOf({{request.repository, request.range, at.job.check, at.job.failure, request.pinned},
                 conclusion},
                at);
  verdict.builtCommit = found.built;
  for (auto *probes : {&verdict.probes, &verdict.control})
    for (ProbeRecord &probe : *probes)
      nameByBuiltCommit(found, probe);
  verdict.notes.push_back(fmt::format(
      "The bad end was not built. The suspects were {} {}, which your build has, and the failure "
      "there has the log's details. To build the range's own commits, pass --proof boundary.",
      isAdded ? "added to" : "reverted on", shortId(found.built)));
  if (Strings ids = found.spared; !ids.empty()) {
    std::ranges::transform(ids, ids.begin(), [](auto &id) { return shortId(id); });
    verdict.notes.push_back(fmt::format(
        "The test also runs code that {} changed. That was not built, because it compiles "
        "many files and little ties it to the failure.",
        join(ids, ", ")));
  }
  return verdict;
}

StageResult answerFrom(const Case &at, const std::shared_ptr<const Transplanted> &found,
                       const std::shared_ptr<const Searched> &search) {
  at.lessons.transplanted = found;
  return {search, [&at, found, search](Verdict &verdict) {
            verdict = verdictForRange(at, *found, *search);
          }};
}

/// A test that fails like an earlier one has its verdict, if it passes the same control.
StageResult shareTransplant(const Case &at) {
  const auto found = at.lessons.transplanted;
  const CommitRange &range = found->history.range;
  const RangeTrials whole = at.trialsOf(at.request.range);
  const bool hasSameTest = NearBuild(whole, range.bad().id).base() == range.bad().id;
  for (size_t position = 1; position <= whole.range.size(); ++position)
    if (!hasSameTest || whole.changesTest(position))
      return {};
  const RangeTrials trials = at.trialsOf(range);
  if (!showsLoggedFailure(at, trials.of(found->result.sides(range.size()).second).value()))
    return {};
  const auto search = shareProof(at, trials, found->result);
  auto leftOut =
      search ? leftOutOf(at, whole, found->built, found->history, *search, nullptr) : std::nullopt;
  if (!leftOut)
    return {};
  leftOut->spare(found->spared, positionInRange(at, found->history, search->position()), whole,
                 suspectsOf(at));
  if (!leftOut->reaching.empty())
    return {};
  search->conclusion.result.skippedLateCheck |= leftOut->isUnchecked();
  return answerFrom(at, found, search);
}

/// The history of the `chosen` commits, if its end shows the log's failure.
std::optional<ShortHistory> historyThatFails(const Case &at, NearBuild &near, Subset &chosen,
                                             bool builtFails) {
  constexpr int mostRepairs = 3;
  for (int repairs = 0; repairs <= mostRepairs; ++repairs) {
    auto history = near.historyOf(chosen, builtFails);
    if (!history)
      break;
    at.experiment.startAgain();
    const Trial end = at.trialsOf(history->range).at(history->range.size());
    if (!chosen.empty())
      announce(fmt::format("adding {} to your built commit", countOf(chosen.size(), "commit")));
    if (showsLoggedFailure(at, end))
      return history;
    std::vector<Failure> errors = at.experiment.failuresOf(end);
    std::erase_if(errors, [](const Failure &error) { return !error.isBuildFailure(); });
    if (!near.mend(chosen, errors))
      break;
  }
  return std::nullopt;
}

/// Searches a history that fails, and adds the later commits that reach the test until none is
/// left.
StageResult settle(const Case &at, const RangeTrials &whole, NearBuild &near, Subset &chosen,
                   std::optional<ShortHistory> history, bool builtFails) {
  // Most edits to a table change few of the files that they are charged for.
  constexpr double overcharge = 4;
  bool sourcesOnly = false;
  for (std::string suspect; history; history = historyThatFails(at, near, chosen, builtFails)) {
    const CommitRange &range = history->range;
    BisectionOptions how = {.mostSeconds = near.catchUpSeconds / 6 + at.spareSeconds() / 4 +
                                           overcharge * near.secondsOfTables(chosen),
                            .steadyOnly = true};
    for (size_t position = 1; position <= range.size(); ++position)
      if (range.changer(position).id == suspect)
        how.first = {{range.size(), {position}, sourcesOnly}};
    const auto search = std::make_shared<Searched>(*at.search(at.trialsOf(range), how));
    SearchResult &result = search->conclusion.result;
    if (!isOnlyCause(result) || (builtFails && search->position() > history->built) ||
        !hasLoggedDetails(at.job.failure, at.experiment.failureIn(search->conclusion.failing)))
      break;
    suspect = range.changer(search->position()).id;
    sourcesOnly = result.sourcesOnly;
    // The rest of that commit may undo what its part does.
    if (history->added.contains(suspect) && !history->added.at(suspect).empty())
      break;
    auto leftOut = leftOutOf(at, whole, near.built, *history, *search, near.tracedRun());
    if (!leftOut)
      break;
    leftOut->spare(near.tooDear(chosen, *leftOut),
                   positionInRange(at, *history, search->position()), whole, suspectsOf(at));
    if (leftOut->reaching.empty()) {
      result.skippedLateCheck |= leftOut->isUnchecked();
      return answerFrom(at,
                        std::make_shared<Transplanted>(
                            Transplanted{near.built, *history, result, leftOut->spared}),
                        search);
    }
    Strings later;
    for (const auto &[id, paths] : leftOut->reaching)
      later.push_back(fmt::format("{} ({})", shortId(id), baseName(paths[0])));
    announce(fmt::format("{} brings the failure, and these commits reach the test too: {}",
                         shortId(suspect), shorten(join(later, ", "), 300)));
    if (!near.bringLater(chosen, *leftOut))
      break;
  }
  return {};
}

StageResult searchOnBuiltCommit(const Case &at, const RangeTrials &whole, NearBuild &near) {
  Experiment &experiment = at.experiment;
  Trial base = whole.at(whole.range.size());
  base.source.commit = near.base();
  announce(fmt::format("Your build is of {}, so the suspects are tried there first.",
                       shortId(near.built)));
  const bool builtFails = showsLoggedFailure(at, base);
  if (!experiment.storedRuns(base).empty() && !experiment.storedRuns(base)[0].ranTest())
    return {};
  // A resumed run has to build the tools again that the graph and the trace are read from.
  experiment.capture(base);
  const auto bearing = bearingOn(at, whole, base);
  if (!bearing)
    return {};
  near.weigh(*bearing, suspectsOf(at));
  for (Subset chosen : near.rounds())
    if (auto history = historyThatFails(at, near, chosen, builtFails))
      return settle(at, whole, near, chosen, std::move(history), builtFails);
  return {};
}

/// That of the user's build, unless it is out of date. A nightly job has its last build instead.
std::string builtCommitFor(const Case &at, const RangeTrials &whole) {
  const Repository &repository = at.request.context.requireRepository();
  const Terms terms = at.experiment.termsFor(whole.at(whole.range.size()));
  const UserBuild *user = terms.recipe->userBuild.get();
  if (user == nullptr)
    return at.options().unattended && !terms.lastBuilt.empty() && repository.has(terms.lastBuilt)
               ? terms.lastBuilt
               : "";
  Strings programs;
  for (const RunCommand &command : whole.test.commands)
    if (const Tool *tool = at.request.context.rules.toolFor(command.program);
        tool == nullptr || !tool->helper)
      addOnce(programs, command.program);
  return user->isCurrent(programs, repository) ? user->commit : "";
}

StageResult transplant(const Case &at) {
  Lessons &lessons = at.lessons;
  if (StageResult shared =
          at.job.isAlike && lessons.transplanted ? shareTransplant(at) : StageResult();
      shared.search || (at.job.isAlike && lessons.searchesLeft <= 0))
    return shared;
  const RangeTrials whole = at.trialsOf(at.request.range);
  const std::string built = builtCommitFor(at, whole);
  if (built.empty() || at.experiment.lookUp(whole.at(whole.range.size())))
    return {};
  NearBuild near(whole, built);
  if (!near.mayBeFar())
    return {};
  try {
    if (StageResult result = searchOnBuiltCommit(at, whole, near); result.search) {
      lessons.searchesLeft = at.job.isAlike ? lessons.searchesLeft - 1 : at.options().mostProblems;
      return result;
    }
  } catch (const OverBudget &) {
    announce("Going on from your built commit would cost too much.");
  }
  at.experiment.startAgain();
  announce("That settles nothing, so the bad end is built" +
           (near.catchUp > 0
                ? fmt::format(", which compiles about {}.", countOf(near.catchUp, "file"))
                : "."));
  return {};
}

bool mayTransplant(const Case &at) {
  const BisectOptions &options = at.options();
  // Without a log, nothing says which failure on the older tree is the one that is meant.
  return !at.latest && !at.lessons.hasBuiltBadEnd && hasDetails(at.job.failure) &&
         at.job.check.hasTestFile() && options.looksOutsideRange &&
         at.request.origin.head.empty() && options.search.proof != "boundary" &&
         options.search.confidence <= SearchFlags().confidence;
}

/// Whether the text that each of the patch's hunks replaces is in the commit.
bool fits(const std::string &patch, const Tree &tree) {
  static const Regex file(R"((?m)^--- a/(.*)\n\+\+\+ .*\n((?:[-+ @\\].*\n)+))");
  static const Regex hunk(R"((?m)^@@.*\n((?:[-+ ].*\n)+))");
  static const Regex marks(R"((?m)^(?:\+.*\n|[- ]))");
  const auto files = file.searchAll(patch);
  return !files.empty() && std::ranges::all_of(files, [&](const Match &one) {
    const std::string text = tree.read(std::string(trim(one[1]))).value_or("");
    return std::ranges::all_of(hunk.searchAll(one[2]), [&](const Match &lines) {
      return contains(text, marks.replaceAll(lines[1], ""));
    });
  });
}

/// Where a line of `from` stands in `to`.
int movedLine(const std::string &from, const std::string &to, int line) {
  int shift = 0;
  for (const Hunk &hunk : patchBetween(from, to, 0))
    if (hunk.oldStart + std::max(hunk.oldCount, 1) <= line)
      shift += hunk.newCount - hunk.oldCount;
  return line + shift;
}

/// The explanation speaks of the short history's end, which the user does not have.
void restate(const Request &request, const Transplanted &found, Verdict &verdict) {
  const Repository &repository = request.repository;
  const GitCommit &end = found.history.range.bad();
  const bool isBuilt = end.tree == repository.commit(found.built).tree;
  const Tree target = isBuilt ? Tree{repository, found.built} : request.badEnd();
  const auto keeps = [&](auto &holder) {
    if (!holder.patch.empty() && !isBuilt && !fits(holder.patch, target)) {
      fs::remove(std::exchange(holder.patchFile, ""));
      holder.patch.clear();
      holder.patchBase.clear();
      return false;
    }
    holder.patchBase = holder.patch.empty() ? "" : found.built;
    return true;
  };
  if (verdict.update && !keeps(*verdict.update))
    verdict.update.reset();
  if (!keeps(verdict)) {
    verdict.noPatch = "What mends your built commit does not apply at the bad end.";
    verdict.patchChecks.clear();
  } else if (!verdict.patch.empty() && !isBuilt) {
    verdict.notes.emplace_back("The patch is for the bad end. On your built commit, it was tried "
                               "with the suspects added.");
  }
  const std::string &shown = verdict.patch.empty() ? verdict.commits.at(0).id : target.commit;
  for (GuiltyHunk &hunk : verdict.hunks)
    hunk.line = movedLine(repository.read(end.id, hunk.path).value_or(""),
                          repository.read(shown, hunk.path).value_or(""), hunk.line);
}

bool isTransplanted(const Case &at) {
  const auto &found = at.lessons.transplanted;
  return at.latest && found && at.latest->trials.range.bad().id == found->history.range.bad().id;
}

StageResult restateExplanation(const Case &at) {
  return {nullptr, [&at, found = at.lessons.transplanted](Verdict &verdict) {
            restate(at.request, *found, verdict);
          }};
}

} // namespace

constexpr Stage transplantStage = {mayTransplant, transplant};

constexpr Stage restateStage = {isTransplanted, restateExplanation};

} // namespace culprit
