#include "bisect/Simulation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace culprit {
namespace {

/// What building the bad end would compile, from an older build.
constexpr size_t catchUp = 600;

Failure simulatedFailure() {
  return {.kind = FailureKind::FileCheck, .signature = Signature::parse("kind=filecheck")};
}

/// Draws without the library's distributions, whose results differ between compilers.
struct Dice {
  std::mt19937 random;

  size_t below(size_t bound) { return random() % bound; }
  bool percent(size_t chance) { return below(100) < chance; }
  double flakeRate() { return 0.02 + static_cast<double>(below(481)) / 1000; }
  Stretch stretch(size_t latestStart, size_t longest) {
    const size_t from = below(latestStart);
    return {from, from + 1 + below(longest)};
  }
};

void plantCulprits(SimulatedHistory &history, Dice &dice) {
  const size_t commits = history.size();
  std::set<size_t> culprits = {1 + dice.below(commits)};
  while (dice.percent(12))
    culprits.insert(1 + dice.below(commits));
  history.culprits = {culprits.begin(), culprits.end()};
  const size_t first = history.culprits[0];
  if (dice.percent(10))
    history.rateAfter = dice.flakeRate();
  else if (dice.percent(10))
    history.rateAfter = 1 - dice.flakeRate();
  else if (dice.percent(12))
    history.rateBefore = dice.flakeRate();
  if (dice.percent(8))
    history.markedXfail = {first, std::min(commits, first + 1 + dice.below(8))};
  if (dice.percent(8))
    history.withoutTest = {0, 1 + dice.below(first)};
  if (first > 2 && history.withoutTest.until == 0 && dice.percent(8)) {
    const size_t from = 1 + dice.below(first - 2);
    history.mended = {from, from + 1 + dice.below(first - 1 - from)};
    history.mendedInSameLines = dice.percent(70);
    history.known[from].revertedAt =
        history.mendedInSameLines && dice.percent(70) ? history.mended.until : 0;
  } else if (first > 1 && history.withoutTest.until == 0 && dice.percent(10)) {
    history.partner = 1 + dice.below(first - 1);
    if (history.partner + 1 < first && dice.percent(30))
      history.partnerMendedAt = history.partner + 1 + dice.below(first - 1 - history.partner);
  }
}

void plantMachineTrouble(SimulatedHistory &history, Dice &dice) {
  if (dice.percent(10))
    history.outage = dice.stretch(40, 3);
  if (dice.percent(8))
    history.brokenMachine = dice.stretch(30, 15);
  if (history.size() > 1 && dice.percent(15))
    history.earlierBadEnd = 1 + dice.below(history.size() - 1);
  if (history.culprits.empty() && history.rateBefore == 0) {
    // Something other than a commit made the bot fail.
    const size_t kind = dice.below(5);
    history.breaksInBetween = kind == 0 && history.earlierBadEnd > 0;
    if (kind == 1)
      history.brokenMachine = {0, 1 + dice.below(30)};
    if (kind == 2)
      history.brokenMachine = {dice.below(10), SIZE_MAX};
    // The test never passes on this machine.
    if (kind == 3) {
      history.withoutTest = {0, 1 + dice.below(history.size())};
      history.brokenMachine = {0, SIZE_MAX};
    }
  }
}

void plantOlderBuild(SimulatedHistory &history, Dice &dice) {
  // Where the range changes the test, nothing before that is transplanted.
  history.hasOlderBuild = dice.percent(30) && history.withoutTest.until == 0 &&
                          history.markedXfail.until == 0 && history.size() > 1;
  for (size_t position = 1; position <= history.size(); ++position)
    if (dice.percent(15))
      history.heavy.insert(position);
  if (!history.hasOlderBuild || !dice.percent(10))
    return;
  history.decoy = 2 + dice.below(history.size() - 1);
  history.reliedOn = 1 + dice.below(history.decoy - 1);
  history.decoyHasSameDetails = dice.percent(5);
  history.known[history.decoy].suspicion = 100;
  history.reaching.insert({history.decoy, history.reliedOn});
}

} // namespace

SimulatedHistory SimulatedHistory::generate(unsigned seed) {
  Dice dice = {std::mt19937(seed)};
  const size_t commits = 1 + dice.below(64);
  SimulatedHistory history(commits, ~seed);
  if (dice.percent(60))
    plantCulprits(history, dice);
  else if (dice.percent(60))
    history.rateBefore = dice.percent(60) ? dice.flakeRate() : 1;
  if (dice.percent(20)) {
    history.unbuildable = dice.stretch(commits, 6);
    history.unbuildable.until = std::min(history.unbuildable.until, commits);
  }
  plantMachineTrouble(history, dice);
  const bool wellRanked = !history.culprits.empty() && dice.percent(50);
  history.known[wellRanked ? history.culprits[0] : 1 + dice.below(commits)].suspicion = 100;
  if (history.partner != 0 && dice.percent(50))
    history.known[history.partner].suspicion = 200;
  for (size_t position = history.withoutTest.until + 1; position <= commits; ++position)
    history.known[position].revertible =
        dice.percent(75) && position > history.markedXfail.until &&
        (position != history.mended.from || !history.mendedInSameLines);
  for (size_t position = 1; position <= commits; ++position)
    if (dice.percent(15))
      history.reaching.insert(position);
  plantOlderBuild(history, dice);
  history.mendIsIdleAtEnd = dice.percent(30);
  // The ranking misses a commit that changes the test's result one time in ten.
  for (size_t position = 1; position <= commits; ++position)
    if (dice.percent(history.changesResult(position) ? 90 : 10))
      history.likely.insert(position);
  history.mendIsUndone = !history.mendIsIdleAtEnd && dice.percent(80);
  return history;
}

std::vector<Candidate> SimulatedHistory::candidates(Experiment & /*experiment*/) {
  std::vector<Candidate> all(known.begin(), known.begin() + static_cast<std::ptrdiff_t>(last + 1));
  for (const size_t position : leftOut)
    all[position] = {.inert = true, .unlikely = true};
  return all;
}

Terms SimulatedHistory::termsFor(const Trial & /*trial*/, const Question & /*question*/) {
  return {.environment = fmt::format("{}", fmt::join(leftOut, " "))};
}

std::optional<Trial> SimulatedHistory::trialOf(const State &state) {
  if (!std::ranges::all_of(state.reverted, [&](size_t position) { return canRevert(position); }))
    return std::nullopt;
  Trial trial = {.source = {std::to_string(state.position)}};
  for (const size_t position : state.reverted)
    trial.source.edits.push_back({Edit::Kind::Revert, {std::to_string(position)}});
  return trial;
}

double SimulatedHistory::cost(const State &state) {
  // As with a compiler cache, it is the distance from the nearest commit that has been built.
  size_t distance = last - state.position;
  for (const size_t position : built)
    distance =
        std::min(distance, std::max(position, state.position) - std::min(position, state.position));
  return static_cast<double>(1 + distance + state.reverted.size());
}

std::vector<size_t> SimulatedHistory::rewritersOf(size_t position) {
  const bool rewritten = position == mended.from && mendedInSameLines && mended.until <= last;
  return rewritten ? std::vector{mended.until} : std::vector<size_t>();
}

bool SimulatedHistory::mayMatter(size_t position) {
  const bool isIdle = mendIsIdleAtEnd &&
                      isIn(position, std::vector{mended.until, partnerMendedAt}) &&
                      culprits[0] <= last && !leftOut.contains(culprits[0]);
  return !isIdle && isUsedOnce(position);
}

bool SimulatedHistory::changesResult(size_t position) const {
  return isIn(position, culprits) ||
         isIn(position, std::vector{mended.from, mended.until, partner, partnerMendedAt});
}

bool SimulatedHistory::isUsedOnce(size_t position) const {
  return reaching.contains(position) || changesResult(position);
}

bool SimulatedHistory::isUnlikeMend(size_t position, size_t guilty) const {
  const bool isTakenAway = isIn(position, std::vector{mended.until, partnerMendedAt}) &&
                           (mendIsIdleAtEnd || (mendIsUndone && position == partnerMendedAt));
  const bool rewritesGuilty =
      mendedInSameLines && guilty == mended.from && position == mended.until;
  return position > guilty && !likely.contains(position) && !isTakenAway && !rewritesGuilty;
}

std::optional<Trial> SimulatedHistory::newTestOnParent(size_t position) {
  return trialAt(position - 1).with({Edit::Kind::Restore, {std::to_string(position)}}, "");
}

RunResult SimulatedHistory::runOne(const Trial &trial) {
  const size_t now = runs++;
  if (outage.has(now))
    throw MachineTrouble("an outage");
  const size_t position = std::stoul(trial.source.commit);
  const auto applies = [&](size_t commit) {
    return commit <= position && !leftOut.contains(commit) &&
           !isIn(std::to_string(commit), trial.source.reverted());
  };
  // Reverting the commit that mended something brings that back.
  const auto lasts = [&](const Stretch &stretch) {
    return stretch.until > stretch.from && applies(stretch.from) && !applies(stretch.until);
  };
  if (withoutTest.has(position) &&
      std::ranges::count(trial.source.edits, Edit::Kind::Restore, &Edit::kind) == 0)
    return {RunResult::Kind::Absent};
  if (lasts(unbuildable))
    return {RunResult::Kind::Untestable};
  const auto breaks = [&](size_t culprit) {
    return applies(culprit) && (culprit != culprits[0] || applies(partner));
  };
  const bool broken =
      std::ranges::any_of(culprits, breaks) || lasts(mended) || lasts({partner, partnerMendedAt});
  const double draw = static_cast<double>(random()) / (std::mt19937::max() + 1.0);
  if (decoy != 0 && applies(decoy) && leftOut.contains(reliedOn) && !broken) {
    Failure failure = simulatedFailure();
    failure.message = decoyHasSameDetails ? "" : "other details";
    return {.kind = RunResult::Kind::Failed, .failures = {failure}, .testSeconds = 0.5};
  }
  if (!brokenMachine.has(now) && draw >= (broken ? rateAfter : rateBefore))
    return {.kind = RunResult::Kind::Passed, .testSeconds = 0.5};
  return {.kind = RunResult::Kind::Failed,
          .failures = {simulatedFailure()},
          .testSeconds = 0.5,
          .expected = markedXfail.has(position)};
}

std::vector<RunResult> SimulatedHistory::run(const std::vector<Trial> &trials,
                                             const Question & /*question*/) {
  std::vector<RunResult> results;
  results.reserve(trials.size());
  for (const Trial &trial : trials)
    results.push_back(runOne(trial));
  return results;
}

void SimulatedHistory::addReaching(const std::vector<Transplant> &transplants, SearchResult &result,
                                   Subset &chosen) const {
  const Subset tried = chosen;
  const size_t guilty = result.positions[0];
  for (const size_t other : leftOut) {
    if (!isUsedOnce(other) || (other < guilty && !needsEarlierCommits(result)))
      continue;
    if (isUnlikeMend(other, guilty) &&
        isTooDearForCheck(transplants, tried, transplants[other].objects, catchUp))
      result.skippedLateCheck = true;
    else
      chosen.insert(other);
  }
}

std::optional<Conclusion> SimulatedHistory::transplant(Experiment &experiment) {
  std::vector<Transplant> transplants(last + 1);
  for (size_t position = 1; position <= last; ++position) {
    transplants[position] = {isUsedOnce(position) ? known[position].suspicion : 0, {position}};
    for (size_t object = 0; heavy.contains(position) && object < catchUp; ++object)
      transplants[position].objects.push_back(last + 1 + object);
  }
  const auto hasLoggedDetails = [&](const Trial &trial) {
    const Failure *shown = experiment.failureIn(trial);
    return shown != nullptr && shown->message.empty();
  };
  const auto showsFailure = [&](const Subset &chosen) {
    experiment.startAgain();
    leftOut.clear();
    for (size_t position = 1; position <= last; ++position)
      if (!chosen.contains(position))
        leftOut.insert(position);
    return !chosen.empty() && experiment.observe(trialAt(last)).outcome == Outcome::Bad &&
           hasLoggedDetails(trialAt(last));
  };
  const std::vector<Subset> rounds = roundsOfTransplants(transplants, catchUp);
  const auto round = std::ranges::find_if(rounds, showsFailure);
  if (round == rounds.end())
    return std::nullopt;
  Subset chosen = *round;
  do {
    Conclusion conclusion = bisect(*this, experiment, {.steadyOnly = true});
    if (!isOnlyCause(conclusion.result) || !hasLoggedDetails(conclusion.failing))
      break;
    const Subset tried = chosen;
    addReaching(transplants, conclusion.result, chosen);
    if (chosen == tried)
      return conclusion;
  } while (isAffordable(transplants, chosen, catchUp) && showsFailure(chosen));
  return std::nullopt;
}

Conclusion SimulatedHistory::bisectUntilItEnds(Journal &journal) {
  for (;; journal.reopen()) {
    try {
      built.clear();
      Experiment experiment(*this, journal, {simulatedFailure()}, /*fresh=*/false);
      if (const auto found = hasOlderBuild ? transplant(experiment) : std::nullopt)
        return *found;
      leftOut.clear();
      experiment.startAgain();
      return bisect(*this, experiment, {});
    } catch (const MachineTrouble &) {
      continue;
    }
  }
}

Conclusion SimulatedHistory::solve() {
  Journal journal;
  if (earlierBadEnd > 0) {
    const std::vector<Candidate> all = known;
    const size_t badEnd = std::exchange(last, earlierBadEnd);
    for (Candidate &candidate : known)
      candidate.revertedAt = candidate.revertedAt > last ? 0 : candidate.revertedAt;
    bisectUntilItEnds(journal);
    journal.reopen();
    known = all;
    last = badEnd;
  }
  if (breaksInBetween)
    brokenMachine = {runs, SIZE_MAX};
  return bisectUntilItEnds(journal);
}

size_t SimulatedHistory::bisectPlainly() {
  outage = {};
  leftOut.clear();
  if (breaksInBetween)
    brokenMachine = {0, SIZE_MAX};
  size_t good = 0;
  size_t bad = last;
  for (size_t skipped = 0; skipped + 1 < bad - good;) {
    const size_t position = good + 1 + ((bad - good - 1) / 2 + skipped) % (bad - good - 1);
    const RunResult result = runOne(trialAt(position));
    skipped = result.kind == RunResult::Kind::Untestable ? skipped + 1 : 0;
    if (skipped == 0)
      (result.kind == RunResult::Kind::Failed && !result.expected ? bad : good) = position;
  }
  return bad - good == 1 ? bad : 0;
}

std::string SimulatedHistory::describe() const {
  std::string text = fmt::format("{} commits, rates {} and {}", last, rateBefore, rateAfter);
  for (const size_t culprit : culprits)
    text += fmt::format(", culprit {}", culprit);
  if (partner != 0)
    text += fmt::format(", partner {} mended at {}", partner, partnerMendedAt);
  if (hasOlderBuild)
    text += fmt::format(", older build, decoy {} needs {}, heavy {}", decoy, reliedOn,
                        fmt::join(heavy, " "));
  for (const auto &[name, stretch] :
       {std::pair("mended", mended), std::pair("unbuildable", unbuildable),
        std::pair("XFAIL", markedXfail), std::pair("no test", withoutTest),
        std::pair("broken machine", brokenMachine), std::pair("outage", outage)})
    if (stretch.until > stretch.from)
      text += fmt::format(", {} {}..{}", name, stretch.from, stretch.until);
  return earlierBadEnd > 0 ? text + fmt::format(", bisected to {} before", earlierBadEnd) : text;
}

bool SimulatedHistory::blamesWrongly(const Conclusion &conclusion) const {
  const auto isInnocent = [&](size_t position) { return !isIn(position, culprits); };
  return conclusion.result.status == Status::Found &&
         (isInnocent(conclusion.result.positions[0]) ||
          std::ranges::any_of(conclusion.also, isInnocent));
}

} // namespace culprit
