#include "experiment/Inquiry.h"

namespace culprit {

Inquiry::Inquiry(Prober &prober, const CommitRange &range, Check wanted, Failure reported,
                 std::optional<std::string> pinnedText)
    : prober(prober), range(range), check(std::move(wanted)), failure(std::move(reported)),
      pinned(std::move(pinnedText)), testNames(range.size() + 1, check.path) {
  if (check.kind != Check::Kind::LitTest)
    return;
  const Repository &repository = prober.repository();
  test = LitTest::parse(
      check.path, pinned ? *pinned : repository.read(range.bad().id, check.path).value_or(""));
  namedFiles = test.namedFiles();
  if (pinned)
    return;
  testNames = range.namesOf(check.path);
  // An older text of the test may have read other files.
  for (size_t position = 1; position <= range.size(); ++position) {
    const std::string &name = testNames[position - 1];
    if (range.touches(position, name))
      append(namedFiles,
             LitTest::parse(name, repository.read(range[position - 1].id, name).value_or(""))
                 .namedFiles());
  }
}

Trial Inquiry::trialAt(size_t position) const {
  Trial trial = {.commit = range[position].id, .check = check};
  trial.check.path = testNames[position];
  if (pinned)
    trial.overlay[check.path] = FileContent{*pinned};
  return trial;
}

std::optional<Trial> Inquiry::trialOf(const SourceState &state) const {
  Trial trial = trialAt(state.position);
  for (const size_t position : state.reverted)
    trial.reverted.push_back(range[position].id);
  // Other tests and documents cannot matter, and are where most reverts would conflict.
  const auto reverted =
      revertOnto(prober.repository(), trial.commit, trial.reverted,
                 [](auto &path) { return isDocumentation(path) || isPlainTest(path); });
  if (!reverted)
    return std::nullopt;
  trial.overlay.insert(reverted->begin(), reverted->end());
  return trial;
}

bool Inquiry::isTestInput(const std::string &path) const {
  if (check.kind == Check::Kind::UnitTest)
    return path == failure.file;
  if (check.kind != Check::Kind::LitTest)
    return false;
  if (isIn(path, testNames))
    return !pinned;
  const size_t inputs = path.find("/Inputs/");
  const bool configuresLit =
      baseName(path).starts_with("lit.") && isUnder(check.path, dirName(path));
  return configuresLit ||
         (inputs != std::string::npos && isUnder(check.path, path.substr(0, inputs))) ||
         std::ranges::any_of(namedFiles,
                             [&](const std::string &named) { return isUnder(path, named); }) ||
         // An #include names its file without %S.
         (isInTestFolder(path) && contains(test.text, baseName(path)));
}

bool Inquiry::changesTest(size_t position) const {
  return std::ranges::any_of(range.changes(position),
                             [&](const FileChange &change) { return isTestInput(change.path); });
}

Observation Inquiry::observe(const Trial &trial) {
  const auto [entry, isNew] =
      seen.try_emplace(prober.keyOf(trial) + trial.label(), Seen{probes.size()});
  if (isNew)
    probes.push_back({.commit = trial.commit,
                      .reverted = trial.reverted,
                      .experiment = trial.experiment,
                      .remembered = prober.recordedRuns(trial) > 0,
                      .log = prober.logOf(trial)});
  ProbeRecord &record = probes[entry->second.record];
  RunResult result = prober.run(trial, record.runs);
  if (result.kind == RunResult::Kind::Absent && check.kind == Check::Kind::LitTest)
    result = missingTest(/*inGoodEnd=*/!testNames[0].empty());
  const Outcome outcome = result.outcomeFor(failure.signature);
  addRun(record, result, outcome);
  if (outcome == Outcome::Bad) {
    entry->second.failure = *result.find(failure.signature);
    if (!std::exchange(reproduced, true))
      failure = *entry->second.failure;
  }
  // The state may never be built again, and the diagnosis will want the output of a proof's sides.
  const bool mayProve = trial.reverted.empty()
                            ? outcome != Outcome::Untestable
                            : trial.reverted.size() == 1 && outcome == Outcome::Good;
  if (record.runs == 1 && mayProve && !trial.after && prober.isBuilt(trial) &&
      failure.kind != FailureKind::Timeout && check.kind == Check::Kind::LitTest)
    prober.capture(trial);
  return {outcome, result.testSeconds};
}

Outcome Inquiry::observeSteadily(const Trial &trial) {
  constexpr int runs = 3;
  const Outcome first = observe(trial).outcome;
  for (int run = 1; run < runs && check.runsTest() && first != Outcome::Untestable; ++run)
    if (observe(trial).outcome != first)
      return Outcome::Untestable;
  return first;
}

const Failure *Inquiry::failureIn(const Trial &trial) const {
  const auto found = seen.find(prober.keyOf(trial) + trial.label());
  return found != seen.end() && found->second.failure ? &*found->second.failure : nullptr;
}

const ProbeRecord *Inquiry::recordOf(const Trial &trial) const {
  const auto found = seen.find(prober.keyOf(trial) + trial.label());
  return found != seen.end() ? &probes[found->second.record] : nullptr;
}

} // namespace culprit
