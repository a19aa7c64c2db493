#include "cli/Bisection.h"

#include "experiment/RemoteProber.h"
#include "locate/Suspects.h"
#include "search/Rounds.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/core.h>

#include <deque>

namespace culprit {
namespace {

/// One failure's range, as both the rounds and the search that follows them see it.
class RemoteRange : public Pool, public Oracle {
public:
  RemoteRange(RemoteProber &prober, const CommitRange &range, const Job &job,
              const BotConfiguration &bot)
      : prober(prober), range(range), check(job.check), reported(job.finding->failure), bot(bot),
        names(check.kind == Check::Kind::LitTest ? range.namesOf(check.path) : Strings()) {
    if (outcomeAt(range.size()) != Outcome::Bad)
      prober.forget(errandAt(range.size()));
  }

  size_t beginRound() override {
    ++round;
    return prober.workers();
  }

  void start(size_t position) override {
    if (runsAt(position).empty()) {
      announce(fmt::format("round {}: forcing {}", round, shortId(range[position].id)));
      force(position);
    } else {
      ready.push_back(position);
    }
  }

  void cancel(size_t position) override {
    if (std::erase(ready, position) > 0) {
      ended.push_back(position);
      return;
    }
    announce(fmt::format("round {}: {} no longer matters", round, shortId(range[position].id)));
    prober.cancel(errandAt(position));
  }

  size_t next() override {
    size_t position = 0;
    if (ready.empty()) {
      position = forced.at(prober.next().commit);
    } else {
      position = ready.front();
      ready.pop_front();
    }
    if (!isIn(position, ended))
      ended.push_back(position);
    announce(fmt::format("round {}: {} is {}", round, shortId(range[position].id),
                         nameOf(outcomeAt(position))));
    return position;
  }

  Outcome outcomeAt(size_t position) override { return recordAt(position).outcome; }

  Observation run(const SourceState &state) override {
    const size_t index = used[state.position]++;
    std::vector<RunResult> runs = runsAt(state.position);
    // What did not build will not build the second time either.
    if (index >= runs.size() && (runs.empty() || runs[0].testSeconds > 0)) {
      ++round;
      force(state.position);
      next();
      runs = runsAt(state.position);
    }
    const RunResult &result = runs.at(std::min(index, runs.size() - 1));
    return {result.outcomeFor(failure().signature), result.testSeconds};
  }

  double cost(const SourceState &state) override { return isIn(state.position, ended) ? 0.01 : 1; }

  std::vector<size_t> rewritersOf(size_t position) override {
    return range.rewritersOf(position, [&](const std::string &path) {
      return isIn(path, names) || !(isDocumentation(path) || isPlainTest(path));
    });
  }

  /// As the bad end shows it, once it has.
  Failure failure() {
    for (const RunResult &result : prober.runsOf(errandAt(range.size())))
      if (const Failure *shown = result.find(reported.signature))
        return *shown;
    return reported;
  }

  std::vector<ProbeRecord> records() {
    std::vector<ProbeRecord> all;
    all.reserve(ended.size());
    for (const size_t position : ended)
      all.push_back(recordAt(position));
    return all;
  }

private:
  RemoteProber::Errand errandAt(size_t position) const {
    Failure wanted = {.kind = reported.kind,
                      .test = names.empty() ? reported.test : names[position],
                      .file = reported.file,
                      .target = reported.target,
                      .signature = reported.signature,
                      .message = reported.message,
                      .unitTest = reported.unitTest};
    const Report report = {{.configuration = bot}, {{std::move(wanted)}}};
    return {range[position].id, render(report, ReportFormat::Json)};
  }

  std::vector<RunResult> runsAt(size_t position) {
    if (names.empty() || !names[position].empty())
      return prober.runsOf(errandAt(position));
    return {missingTest(/*inGoodEnd=*/!names[0].empty())};
  }

  void force(size_t position) {
    rounds[position] = round;
    forced[range[position].id] = position;
    prober.start(errandAt(position));
  }

  ProbeRecord recordAt(size_t position) {
    ProbeRecord record = {.commit = range[position].id,
                          .remembered = !rounds.contains(position),
                          .log = prober.pageOf(errandAt(position)),
                          .round = record.remembered ? 0 : rounds.at(position)};
    const Signature reference = failure().signature;
    for (const RunResult &result : runsAt(position))
      addRun(record, result, result.outcomeFor(reference));
    return record;
  }

  RemoteProber &prober;
  const CommitRange &range;
  const Check check;
  const Failure reported;
  const BotConfiguration &bot;
  /// A lit test's name at each position.
  const Strings names;
  int round = 0;
  std::map<size_t, int> rounds;
  std::map<std::string, size_t> forced;
  std::map<size_t, size_t> used;
  std::deque<size_t> ready;
  std::vector<size_t> ended;
};

Verdict decide(RemoteRange &remote, const CommitRange &range, const Job &job,
               const Context &context) {
  std::vector<Candidate> candidates = rankedCandidates(range, job.finding->suspects);
  for (size_t position = 1; position <= range.size(); ++position)
    candidates[position].revertedAt = range.revertedAt(position);
  SearchOptions options = searchOptionsFor(context, job.check);
  options.first = narrowInRounds(candidates, remote);
  const Tally badEnd = runEnd(remote, range.size(), options);
  if (badEnd.failures == 0)
    return {Status::NotReproduced};
  Verdict verdict = verdictOf(search(candidates, badEnd, remote, options), range);
  if (verdict.status == Status::Found)
    verdict.notes.emplace_back("The cause takes experiments, which only a local bisection makes.");
  return verdict;
}

} // namespace

void bisectRemotely(const Context &context, const std::vector<Job> &jobs, const CommitRange &range,
                    const Origin &origin) {
  const Options &options = context.options;
  BotConfiguration bot = origin.configuration;
  append(bot.kept, options.build.cmakeArguments);
  RemoteProber prober(options.remote, context.workDirectory,
                      Workspace::directoryFor(context.workDirectory, context.requireRepository()),
                      options.build.buildTimeout, options.fresh);
  Stopper stopper;
  for (const Job &job : jobs) {
    RemoteRange remote(prober, range, job, bot);
    const int buildsBefore = prober.builds();
    Verdict verdict =
        stopper.attempt(*job.finding, range, [&] { return decide(remote, range, job, context); });
    prober.cancelAll();
    verdict.probes = remote.records();
    verdict.builds = prober.builds() - buildsBefore;
    placeInRange(verdict, range);
    if (job.finding->failure.kind == FailureKind::Unknown)
      job.finding->failure = remote.failure();
    job.finding->verdict = std::move(verdict);
  }
}

} // namespace culprit
