#include "cli/Intake.h"

#include "build/Workspace.h"
#include "culprit/support/Error.h"
#include "experiment/RemoteProber.h"
#include "git/CommitRange.h"
#include "run/Judge.h"
#include "sys/Progress.h"
#include "sys/Session.h"
#include "text/Display.h"

#include <fmt/core.h>

namespace culprit {
namespace {

/// The commit that `git bisect start` was told is bad, or else HEAD. The test has the log's name
/// there, and one recipe for the whole bisection keeps one build.
std::string referenceCommit(const Repository &repository, const std::string &head) {
  static const Regex firstBad(R"((?m)^# (?:bad|new): \[([0-9a-f]+)\])");
  const std::string log = repository.tryGit({"bisect", "log"}).value_or("");
  const Match match = firstBad.search(log);
  return match ? match.str(1) : head;
}

std::string nameAt(const Repository &repository, const std::string &head, const Tree &reference,
                   const std::string &path) {
  if (head == reference.commit || fs::exists(repository.root() / path) ||
      !isAncestor(repository, head, reference.commit))
    return path;
  const std::string name = CommitRange(repository, head, reference.commit).namesOf(path).front();
  return name.empty() ? path : name;
}

RunResult judgeSteadily(Judge &judge, const Check &check, const Failure &failure,
                        const Tree &head) {
  constexpr int mostRuns = 20;
  constexpr double mostSeconds = 2;
  RunResult result = judge.prepare(check, head.repository, head.commit, head.commit);
  // One failure is enough, but a pass may be luck.
  double seconds = 0;
  for (int run = 0; check.runsTest() && result.outcomeFor(failure.signature) == Outcome::Good &&
                    run < mostRuns && (run < 2 || seconds < mostSeconds);
       ++run) {
    result = judge.run(check).result;
    seconds += result.testSeconds;
  }
  return result;
}

/// Prints each run for the bisection that asked for it. Returns a failing one if there is any.
RunResult reportRuns(Judge &judge, const Check &check, const Failure &failure, const Tree &head,
                     int runs) {
  constexpr double mostSeconds = 60;
  const RunResult built = judge.prepare(check, head.repository, head.commit, head.commit);
  std::vector<RunResult> results;
  double seconds = 0;
  while (check.runsTest() && built.kind == RunResult::Kind::Passed && std::ssize(results) < runs &&
         (results.size() < 2 || seconds < mostSeconds))
    seconds += results.emplace_back(judge.run(check).result).testSeconds;
  if (results.empty())
    results.push_back(built);
  results[0].buildSeconds = built.buildSeconds;
  for (const RunResult &result : results)
    print(fmt::format("{}{}\n", runLinePrefix, dumpJson(toJson(result))));
  const auto bad = std::ranges::find_if(results, [&](const RunResult &result) {
    return result.outcomeFor(failure.signature) == Outcome::Bad;
  });
  return bad != results.end() ? *bad : results[0];
}

} // namespace

int runProbe(const Context &context) {
  const Options &options = context.options;
  if (options.input.empty() && options.tests.empty())
    throw Error("probe needs a log or --test; see 'culprit probe --help'");
  if (options.tests.size() > 1)
    throw Error("probe judges one test; give --test once");
  const Repository &repository = context.requireRepository();
  const Tree head = {repository, repository.resolve("HEAD", "revision")};
  const Tree reference = {repository, referenceCommit(repository, head.commit)};
  Report report = readInput(context);
  selectTests(context, reference, report);
  const auto finding = std::ranges::find_if(report.findings, [&](const Finding &one) {
    return checkFor(one.failure, &reference, context.rules).has_value();
  });
  if (finding == report.findings.end())
    throw Error("the input has no failure that can be run here; name a test with --test");
  const Failure &failure = finding->failure;
  Check check = checkFor(failure, &reference, context.rules).value_or(Check());
  const Recipe recipe = makeRecipe(options.build, report.origin.configuration, {failure}, {check},
                                   reference, context.rules);
  requireBuildTools();

  if (check.kind == Check::Kind::LitTest) {
    const std::string logged =
        std::exchange(check.path, nameAt(repository, head.commit, reference, check.path));
    if (!fs::exists(repository.root() / check.path)) {
      if (head.has(check.path))
        throw Error(fmt::format(
            "{} is in HEAD but not checked out; restore it, or widen the sparse checkout",
            check.path));
      if (!reference.has(logged) &&
          repository.git({"log", "--all", "-1", "--format=%H", "--", logged}).empty())
        throw Error(fmt::format("no commit has the test {}; check its name", logged));
      announce(fmt::format("{} good: {} does not exist yet", shortId(head.commit), check.path));
      return exitStatus::good;
    }
    refuseSpaces(repository.root(), readFile(repository.root() / check.path).value_or(""),
                 "move the checkout, or use 'culprit bisect', which has one of its own");
  }

  const fs::path home = Workspace::directoryFor(context.workDirectory, repository);
  const fs::path build = options.buildDirectory.empty()
                             ? home / ("build-" + digest({recipe.identity(), repository.root()}))
                             : fs::weakly_canonical(fs::absolute(options.buildDirectory));
  const std::string name = "probe-" + digest({build});
  const FileLock lock(home / (name + ".lock"));
  lock.acquire(build);
  endLeftovers(home / (name + ".session"), "/");
  const fs::path log =
      home / "logs" / fmt::format("{}-{}", shortId(head.commit), name) / "probe.log";
  fs::remove(log);
  Judge judge({repository.root(), build, log, home / (name + ".session"),
               !options.buildDirectory.empty(), shortId(head.commit)},
              recipe, context.rules);
  const RunResult result = options.runs > 0 ? reportRuns(judge, check, failure, head, options.runs)
                                            : judgeSteadily(judge, check, failure, head);
  const Outcome outcome = result.outcomeFor(failure.signature);
  if (outcome == Outcome::Untestable) {
    announce(fmt::format("{} skip: {} (log: {})", shortId(head.commit), result.whyUntestable(),
                         log.string()));
    return exitStatus::skip;
  }
  announce(fmt::format("{} {}: {} (log: {})", shortId(head.commit),
                       outcome == Outcome::Bad ? "bad" : "good", failure.title(), log.string()));
  return outcome == Outcome::Bad ? exitStatus::bad : exitStatus::good;
}

} // namespace culprit
