#include "experiment/Experiment.h"
#include "experiment/Turns.h"

namespace culprit {

Observation Experiment::judge(const RunResult &result) const {
  const Outcome outcome = question.outcomeOf(result);
  return {outcome, result.testSeconds,
          outcome == Outcome::Untestable && result.kind == RunResult::Kind::Failed &&
              result.ranTest()};
}

std::vector<RunResult> Experiment::runNow(const std::vector<Trial> &trials) {
  for (const Trial &trial : trials)
    if (const std::string refusal = termsFor(trial).refusal; !refusal.empty())
      return {trials.size(), {.reason = "it cannot be tried, because " + refusal}};
  std::vector<RunResult> results = executor.run(trials, question);
  builds += static_cast<int>(std::ranges::count_if(results, &RunResult::isNewBuild));
  return results;
}

std::string Experiment::keyOf(const Trial &trial) {
  const Terms terms = termsFor(trial);
  std::string key = digest({terms.environment, trial.key()});
  journal.rename(terms.formerKey, key);
  if (keys.insert(key).second && fresh)
    journal.forget(key);
  return key;
}

const std::vector<RunResult> &Experiment::storedRuns(const Trial &trial) {
  return journal.runsOf(keyOf(trial));
}

void Experiment::store(const Trial &trial, const std::vector<RunResult> &results) {
  const std::string key = keyOf(trial);
  for (const RunResult &result : results)
    journal.addRun(key, result);
}

RunResult Experiment::runNumber(const Trial &trial, size_t index) {
  const std::vector<RunResult> &known = storedRuns(trial);
  if (index < known.size())
    return known[index];
  // What did not build will not build the second time either.
  if (!known.empty() && !known[0].ranTest()) {
    RunResult again = known[0];
    again.buildSeconds = 0;
    return again;
  }
  if (question.threshold && question.threshold->reference && !trial.check.measure.empty()) {
    store(trial, {runBesideReference(*this, trial)});
    return storedRuns(trial).back();
  }
  // A flaky test takes many runs, and each request to a worker has its price.
  const Terms terms = termsFor(trial);
  const bool inBulk = trial.check.runsTest() && terms.workers != nullptr;
  const std::vector<RunResult> results =
      runNow(std::vector(inBulk ? std::max<size_t>(steadyRuns, index) : 1, trial));
  if (terms.refusal.empty())
    store(trial, results);
  return results[0];
}

Observation Experiment::observe(const Trial &trial) {
  const std::string key = trial.key();
  auto entry = observed.find(key);
  RunResult result =
      runNumber(trial, entry == observed.end() ? 0 : probes[entry->second.record].runs);
  if (entry == observed.end()) {
    entry = observed.emplace(key, Observed{probes.size()}).first;
    probes.push_back(recordFor(trial));
    probes.back().remembered = result.remembered;
  }
  const Observation observation = judge(result);
  if (result.kind == RunResult::Kind::Absent)
    result.reason = "the test is missing at this commit";
  addRun(probes[entry->second.record], result, observation.outcome);
  if (question.threshold)
    probes[entry->second.record].value = question.threshold->numberIn(result);
  if (observation.outcome == Outcome::Bad) {
    const Failure *shown = result.find(question.reference());
    entry->second.failure = shown != nullptr ? *shown : question.failure;
    if (std::exchange(question.isUnconfirmed, false)) {
      question.failure = *entry->second.failure;
      reproduced = true;
    }
  }
  return observation;
}

Tally Experiment::observeRepeatedly(const Trial &trial, Patience patience) {
  const ProbeRecord *record = recordOf(trial);
  Tally tally;
  for (int run = 0, runs = record != nullptr ? record->runs : 0; run < runs; ++run)
    tally.add(judge(runNumber(trial, run)));
  return repeat([&] { return observe(trial); }, patience, tally);
}

Tally Experiment::reproduce(const Trial &badEnd, Patience patience) {
  question.isUnconfirmed = !reproduced;
  const Tally tally = observeRepeatedly(badEnd, patience);
  question.isUnconfirmed = false;
  return tally;
}

Outcome Experiment::observeSteadily(const Trial &trial) {
  return observeRepeatedly(trial, mayFlake(trial) ? Patience::Steady : Patience::Once)
      .agreedOutcome();
}

std::optional<Outcome> Experiment::lookUp(const Trial &trial) {
  ProbeRecord record;
  for (const RunResult &result : storedRuns(trial))
    addRun(record, result, judge(result).outcome);
  return record.runs > 0 ? std::optional(record.outcome) : std::nullopt;
}

std::vector<Failure> Experiment::failuresOf(const Trial &trial) {
  const std::vector<RunResult> &runs = storedRuns(trial);
  return runs.empty() ? std::vector<Failure>() : runs.back().failures;
}

const RunResult &Experiment::capture(Trial trial, Capture what) {
  trial.capture = what;
  const std::string key = trial.key();
  if (!captured.contains(key))
    captured[key] = runNow({trial}).front();
  return captured[key];
}

std::string Experiment::remember(const Trial &trial, Strings about,
                                 const std::function<std::string()> &compute) {
  about.push_back(keyOf(trial));
  const std::string key = digest(about);
  if (keys.insert(key).second && fresh)
    journal.forget(key);
  if (!journal.note(key))
    journal.addNote(key, compute());
  return journal.note(key).value();
}

void Experiment::startAgain() {
  probes.clear();
  observed.clear();
  captured.clear();
  question.failure = reported;
  reproduced = false;
}

void Experiment::forgetAll() {
  for (const std::string &key : std::exchange(keys, {}))
    journal.forget(key);
  fresh = true;
}

const Failure *Experiment::failureIn(const Trial &trial) const {
  const auto found = observed.find(trial.key());
  return found != observed.end() && found->second.failure ? &*found->second.failure : nullptr;
}

const ProbeRecord *Experiment::recordOf(const Trial &trial) const {
  const auto found = observed.find(trial.key());
  return found != observed.end() ? &probes[found->second.record] : nullptr;
}

} // namespace culprit
