#include "experiment/Experiment.h"

namespace culprit {

Experiment::Experiment(Executor &executor, Journal &journal, Failure reported, bool fresh)
    : executor(executor), failure(reported), journal(journal), reported(std::move(reported)),
      fresh(fresh) {
  executor.lookFor(failure);
}

Signature Experiment::reference() const {
  Signature signature = failure.signature;
  for (const auto &[part, names] : formerNames.parts())
    if (signature.parts().contains(part))
      for (const std::string &name : names)
        signature.add(part, name);
  return signature;
}

Observation Experiment::judge(const RunResult &result) const {
  Outcome outcome = result.outcomeFor(reference());
  if (outcome == Outcome::Absent && goodEndHasTest)
    outcome = Outcome::Untestable;
  return {outcome, result.testSeconds,
          outcome == Outcome::Untestable && result.kind == RunResult::Kind::Failed &&
              result.ranTest()};
}

std::vector<RunResult> Experiment::runNow(const std::vector<Trial> &trials) {
  const auto blamesShortcut = [&](const Trial &trial, const RunResult &result) {
    const Outcome outcome = result.outcomeFor(reference());
    const bool untestable = outcome == Outcome::Untestable;
    const bool unconfirmed =
        reproducing && !reproduced && (untestable || reported.kind == FailureKind::Unknown);
    return (untestable || outcome == Outcome::Bad) &&
           executor.dropShortcut(trial, result, {untestable, unconfirmed});
  };
  for (;;) {
    std::vector<RunResult> results = executor.run(trials);
    bool again = false;
    for (size_t index = 0; index < trials.size() && !again; ++index)
      again = blamesShortcut(trials[index], results[index]);
    if (!again)
      return results;
  }
}

const std::vector<RunResult> &Experiment::storedRuns(const Trial &trial) {
  const std::string key = executor.keyOf(trial);
  if (keys.insert(key).second && fresh)
    journal.forget(key);
  return journal.runsOf(key);
}

void Experiment::store(const Trial &trial, const std::vector<RunResult> &results) {
  storedRuns(trial);
  const std::string key = executor.keyOf(trial);
  for (const RunResult &result : results)
    journal.addRun(key, result);
  if (!results.back().page.empty())
    journal.addNote(key, results.back().page);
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
  // A flaky test takes many runs, and each request to a worker has its price.
  const size_t atOnce = trial.check.runsTest() ? executor.runsAtOnce() : 1;
  const std::vector<RunResult> results =
      runNow(std::vector(atOnce > 1 ? std::max(atOnce, index) : 1, trial));
  store(trial, results);
  return results[0];
}

ProbeRecord Experiment::newRecord(const Trial &trial) const {
  return {.commit = trial.source.commit,
          .reverted = trial.source.reverted,
          .experiment = trial.experiment,
          .log = journal.note(executor.keyOf(trial)).value_or(executor.logOf(trial))};
}

Observation Experiment::observe(const Trial &trial) {
  const std::string identity = trial.identity();
  auto entry = observed.find(identity);
  RunResult result =
      runNumber(trial, entry == observed.end() ? 0 : probes[entry->second.record].runs);
  if (entry == observed.end()) {
    entry = observed.emplace(identity, Observed{probes.size()}).first;
    probes.push_back(newRecord(trial));
    probes.back().remembered = result.remembered;
  }
  const Observation observation = judge(result);
  if (result.kind == RunResult::Kind::Absent)
    result.reason = "the test is missing at this commit";
  addRun(probes[entry->second.record], result, observation.outcome);
  if (observation.outcome == Outcome::Bad) {
    entry->second.failure = *result.find(reference());
    if (reproducing && !std::exchange(reproduced, true))
      failure = *entry->second.failure;
  }
  return observation;
}

Tally Experiment::observeRepeatedly(const Trial &trial, Patience patience) {
  const ProbeRecord *record = recordOf(trial);
  Tally tally;
  for (int run = 0; record != nullptr && run < record->runs; ++run)
    tally.add(judge(runNumber(trial, run)));
  return repeat([&] { return observe(trial); }, patience, tally);
}

Tally Experiment::reproduce(const Trial &badEnd, Patience patience) {
  reproducing = true;
  const Tally tally = observeRepeatedly(badEnd, patience);
  reproducing = false;
  return tally;
}

Outcome Experiment::observeSteadily(const Trial &trial) {
  return observeRepeatedly(trial, trial.check.runsTest() ? Patience::Steady : Patience::Once)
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

bool Experiment::failsAsExpected(const Trial &trial) {
  return std::ranges::any_of(storedRuns(trial), &RunResult::expected);
}

const RunResult &Experiment::capture(Trial trial) {
  trial.capture = true;
  const std::string identity = trial.identity();
  if (!captured.contains(identity))
    captured[identity] = executor.run({trial}).front();
  return captured[identity];
}

std::string Experiment::remember(const Strings &parts,
                                 const std::function<std::string()> &compute) {
  const std::string key = digest(parts);
  if (keys.insert(key).second && fresh)
    journal.forget(key);
  if (auto known = journal.note(key))
    return *known;
  std::string text = compute();
  journal.addNote(key, text);
  return text;
}

void Experiment::startAgain() {
  probes.clear();
  observed.clear();
  captured.clear();
  failure = reported;
  reproduced = false;
}

void Experiment::forget(const Trial &trial) { journal.forget(executor.keyOf(trial)); }

void Experiment::forgetAll() {
  for (const std::string &key : std::exchange(keys, {}))
    journal.forget(key);
  fresh = true;
}

const Failure *Experiment::failureIn(const Trial &trial) const {
  const auto found = observed.find(trial.identity());
  return found != observed.end() && found->second.failure ? &*found->second.failure : nullptr;
}

const ProbeRecord *Experiment::recordOf(const Trial &trial) const {
  const auto found = observed.find(trial.identity());
  return found != observed.end() ? &probes[found->second.record] : nullptr;
}

} // namespace culprit
