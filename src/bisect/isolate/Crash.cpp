// For a compile that fails: the pass, what it was given, and whether the earlier compiler fails on
// that.

#include "bisect/isolate/Isolate.h"

#include "sys/Progress.h"
#include "text/Display.h"
#include <fmt/format.h>

namespace culprit {
namespace {

/// The pass that a crash's stack dump says was running.
PassRun runningPassIn(const std::string &output) {
  static const Regex running(
      R"re(Running pass (?:'([^']+)'|"([^"]+)") on (?:function ['"]@?([^'"]+))?)re");
  const auto matches = running.searchAll(output);
  return matches.empty()
             ? PassRun()
             : PassRun{0, std::string(matches.back().firstGroup()), matches.back().str(3)};
}

Trial trialOfLine(const fs::path &tools, const std::string &line, const fs::path &directory,
                  std::string what) {
  return {.configuration = {.toolchain = tools},
          .check = {.kind = &commandCheck, .command = line, .directory = directory},
          .experiment = std::move(what)};
}

/// Finds the run that brings the crash. One that cannot be skipped has the number 0.
PassRun findCrashingRun(Mixer &mixer, const Rerun &rerun, const std::string &listing) {
  const std::vector<PassRun> runs = passRunsIn(listing);
  PassRun running = runningPassIn(listing);
  if (runs.empty())
    return running;
  // The compile fails by itself, so the rest of the command is not needed.
  Experiment alone(mixer.executor, mixer.journal, {.isSteady = mixer.compilers.isSteady},
                   /*fresh=*/false);
  NumberedSeries series(runs.size(), [&](size_t limit) {
    return trialOfLine(rerun.tools,
                       shellJoin(rerun.whole({limitOption(static_cast<std::ptrdiff_t>(limit))})),
                       rerun.compile.directory, fmt::format("the first {} runs of passes", limit));
  });
  const Conclusion conclusion = bisect(series, alone, {});
  if (conclusion.result.status != Status::Found)
    return running;
  PassRun found = runs.at(conclusion.result.positions[0] - 1);
  // A pass that cannot be skipped may crash only on what an earlier one makes. A verifier does not
  // crash, but says that the earlier one is wrong. Only the back end quotes a pass as the list
  // does.
  const bool isNamedAlike = contains(listing, fmt::format("Running pass '{}'", running.pass));
  const bool crashesThere =
      found.number == runs.size() && (!isNamedAlike || running.pass == found.pass);
  if (!crashesThere && !running.pass.empty() && !contains(toLower(running.pass), "verif")) {
    if (!isNamedAlike || running.pass == runs.back().pass)
      running = {runs.size(), runs.back().pass, running.function};
    return running;
  }
  std::ranges::copy(conclusion.control, std::back_inserter(mixer.insight.control));
  found.function = crashesThere && !running.function.empty() ? running.function : found.function;
  return found;
}

class ExcerptTrials {
public:
  ExcerptTrials(Mixer &mixer, const Excerpt &excerpt)
      : mixer(mixer), file(fmt::format("{}{}", digest({excerpt.input}), excerpt.extension)),
        line(excerpt.line(file, "/dev/null")),
        experiment(mixer.executor, mixer.journal, {.isSteady = true}, /*fresh=*/false) {
    writeFile(mixer.scratch.path() / file, excerpt.input);
    experiment.question.failure.signature.add("kind", std::string(nameOf(FailureKind::Crash)));
    hasTools = std::ranges::all_of(mixer.compilers.tools, [&](const fs::path &tools) {
      return fs::exists(tools / excerpt.command[0]) &&
             (excerpt.then.empty() || fs::exists(tools / excerpt.then[0]));
    });
  }

  /// Whether the later tools crash on it as they do in the command.
  bool showsCrash() {
    const Failure &wanted = mixer.compilers.failure;
    const Failure &shown = experiment.question.failure;
    return hasTools && experiment.reproduce(trialOf(1), Patience::Once).failures > 0 &&
           (wanted.kind != FailureKind::Crash ||
            shown.signature.without("test").without("tool").compatibleWith(
                wanted.signature.without("test").without("tool")));
  }
  /// After that: whether the earlier ones do too, each time.
  bool isOlder() {
    if (experiment.observe(trialOf(0)).outcome != Outcome::Bad)
      return false;
    const ControlResult control = runControl(experiment, std::nullopt, trialOf(0), 1);
    std::ranges::copy(control.sides, std::back_inserter(mixer.insight.control));
    return control.holds;
  }

private:
  Trial trialOf(size_t side) const {
    return trialOfLine(mixer.compilers.tools.at(side), line, mixer.scratch.path(),
                       fmt::format("the {} compiler on the failing pass's input",
                                   side == 0 ? "earlier" : "later"));
  }

  Mixer &mixer;
  std::string file;
  std::string line;
  Experiment experiment;
  bool hasTools;
};

} // namespace

std::vector<Excerpt> isolateCrash(Mixer &mixer, const Rerun &rerun) {
  Insight &insight = mixer.insight;
  Isolated &isolated = insight.isolated.value();
  const ProcessResult listed = rerun.run(rerun.whole({limitOption(-1)}));
  if (listed.succeeded() || !fs::exists(fs::path(rerun.compile.directory) / rerun.compile.input)) {
    insight.notes.emplace_back(
        "No pass was isolated, because the compile does not fail when it is run alone.");
    return {};
  }
  if (!rerun.firstIr()) {
    isolated.pass = "the front end";
    insight.notes.emplace_back("The front end is guilty: the compile fails before any pass runs.");
    return {};
  }
  const PassRun run = findCrashingRun(mixer, rerun, listed.errors);
  isolated.pass = run.pass;
  isolated.function = run.function;
  isolated.run = run.number;
  if (run.number == 0)
    insight.notes.emplace_back(
        run.pass.empty()
            ? "No pass was isolated: the compile fails with all the optional ones skipped too."
            : "The guilty pass is a required one, which cannot be skipped.");
  std::vector<Excerpt> excerpts =
      run.pass.empty() ? std::vector<Excerpt>()
                       : excerptsOfPass(rerun, run, passRunsIn(listed.errors)).excerpts;
  std::ranges::move(excerptsOfHalves(rerun), std::back_inserter(excerpts));
  std::vector<Excerpt> crashing;
  for (const Excerpt &excerpt : excerpts) {
    ExcerptTrials trials(mixer, excerpt);
    if (!trials.showsCrash())
      continue;
    if (crashing.empty())
      saveExcerpt(mixer, excerpt, std::nullopt);
    if (!insight.diagnosis && trials.isOlder())
      insight.diagnosis = diagnoseExposure(mixer, excerpt, /*crashes=*/true);
    crashing.push_back(excerpt);
  }
  // IR is what people want in a report, and llvm-reduce does more with it.
  std::ranges::stable_partition(crashing,
                                [](const Excerpt &one) { return one.extension == ".ll"; });
  return crashing;
}

} // namespace culprit
