// For a file that compiles, and then does the wrong thing: the one run of a pass that brings that.

#include "bisect/isolate/Isolate.h"

#include "sys/Progress.h"
#include "text/Display.h"
#include <fmt/format.h>

namespace culprit {
namespace {

class WrongCode {
public:
  WrongCode(Mixer &mixer, const std::vector<Compile> &files)
      : mixer(mixer), insight(mixer.insight), isolated(insight.isolated.value()),
        rerun(files[0], mixer.compilers.tools[1]) {
    for (const Compile &file : files)
      mix.units.push_back(file.unit);
    mix.focus = {files[0].unit};
  }

  std::vector<Excerpt> run() {
    const std::vector<PassRun> runs = passRunsIn(rerun.run(rerun.whole({limitOption(-1)})).errors);
    if (runs.empty() && !rerun.firstIr()) {
      insight.notes.emplace_back(
          "No pass was isolated, because the file cannot be compiled apart from the command.");
      return {};
    }
    announce(fmt::format("isolating: {} has {} of passes that can be skipped", isolated.sources[0],
                         countOf(runs.size(), "run")));
    const Conclusion conclusion =
        runs.empty()
            ? Conclusion{{Status::AlreadyFailing}}
            : mixer.search({runs.size(), [&](size_t limit) {
                              Mix limited = mix;
                              limited.arguments =
                                  rerun.spelled({limitOption(static_cast<std::ptrdiff_t>(limit))});
                              return mixer.trialOf(
                                  limited, fmt::format("the first {} runs of passes", limit));
                            }});
    std::vector<Excerpt> excerpts;
    if (conclusion.result.status == Status::Found) {
      std::ranges::copy(conclusion.control, std::back_inserter(insight.control));
      excerpts = describeRun(runs.at(conclusion.result.positions[0] - 1), runs);
    } else if (conclusion.result.status == Status::AlreadyFailing) {
      blameWhatCannotBeSkipped();
    } else {
      insight.notes.emplace_back(
          "No pass was isolated, because skipping passes does not change the result steadily.");
    }
    std::ranges::move(excerptsOfHalves(rerun), std::back_inserter(excerpts));
    return excerpts;
  }

private:
  /// The earlier compiler on this IR in place of the file, with every optional pass skipped.
  Trial trialOfIr(const std::string &ir, std::string what) const {
    Mix replaced = mix;
    std::erase(replaced.units, mix.focus[0]);
    replaced.input = mixer.scratch.path() / (digest({ir}) + ".ll");
    replaced.arguments = rerun.spelled({limitOption(0)});
    writeFile(replaced.input, ir);
    return mixer.trialOf(replaced, std::move(what));
  }

  void blameWhatCannotBeSkipped() {
    const auto later = rerun.isClang() ? rerun.firstIr() : std::nullopt;
    const auto earlier =
        later ? Rerun(rerun.compile, mixer.compilers.tools[0]).firstIr() : std::nullopt;
    Outcome withLaterIr = Outcome::Good;
    if (earlier && bodiesIn(*earlier) != bodiesIn(*later)) {
      const Trial trial = trialOfIr(*later, "the later front end alone");
      withLaterIr = mixer.experiment.observe(trial).outcome;
      // The earlier back end may not read the later IR at all.
      const auto compiles = compilesIn(mixer.experiment.storedRuns(trial).back().compiles);
      if (std::ranges::any_of(compiles, [](const Compile &one) { return one.status != 0; }) ||
          (withLaterIr == Outcome::Bad &&
           !mixer.confirms(trialOfIr(*earlier, "the earlier front end alone"), trial)))
        withLaterIr = Outcome::Untestable;
    }
    isolated.pass = "the front end or a required pass";
    if (withLaterIr != Outcome::Untestable)
      isolated.pass = withLaterIr == Outcome::Bad ? "the front end" : "a required pass";
    insight.notes.push_back(fmt::format(
        "The failure stays with every optional pass skipped, and {} is guilty.", isolated.pass));
  }

  std::vector<Excerpt> describeRun(const PassRun &run, const std::vector<PassRun> &runs) {
    isolated.pass = run.pass;
    isolated.run = run.number;
    isolated.function = run.function;
    const PassExcerpts around = excerptsOfPass(rerun, run, runs);
    if (!around.after) {
      insight.notes.emplace_back("The IR around that pass could not be saved.");
      return {};
    }
    auto before = bodiesIn(around.before);
    auto after = bodiesIn(*around.after);
    // A run on a loop or on the module does not name the function that it changes.
    if (const auto changed =
            std::ranges::find_if(after, [&](auto &one) { return before[one.first] != one.second; });
        !after.contains(run.function))
      isolated.function = changed != after.end() ? changed->first : "";
    for (const Excerpt &excerpt : around.excerpts) {
      const ProcessResult process = excerpt.run(rerun.tools);
      if (process.succeeded() &&
          bodiesIn(process.output)[isolated.function] == after[isolated.function]) {
        saveExcerpt(mixer, excerpt, process.output);
        compareWithEarlier(excerpt, *around.after);
        return {excerpt};
      }
    }
    saveExcerpt(mixer, {around.before, around.extension}, around.after);
    insight.notes.emplace_back(
        "No command of opt or llc was found that repeats this run of the pass alone.");
    return {};
  }

  void compareWithEarlier(const Excerpt &excerpt, const std::string &after) {
    const ProcessResult earlier = excerpt.run(mixer.compilers.tools[0]);
    if (insight.diagnosis || !earlier.succeeded() ||
        bodiesIn(earlier.output)[isolated.function] != bodiesIn(after)[isolated.function])
      return;
    if (rerun.isClang() && excerpt.extension == ".ll") {
      const Trial trial = trialOfIr(after, "the earlier compiler on that pass's output");
      if (mixer.experiment.observe(trial).outcome == Outcome::Bad &&
          mixer.confirms(trialOfIr(excerpt.input, "the earlier compiler on that pass's input"),
                         trial)) {
        insight.diagnosis = diagnoseExposure(mixer, excerpt, /*crashes=*/false);
        return;
      }
    }
    insight.notes.emplace_back(
        "The earlier compiler's pass does the same with that input. So the fault is in what "
        "the pass is given, or in a required pass that comes after it.");
  }

  Mixer &mixer;
  Insight &insight;
  Isolated &isolated;
  const Rerun rerun;
  Mix mix;
};

} // namespace

std::vector<Excerpt> isolateWrongCode(Mixer &mixer, const std::vector<Compile> &files) {
  return WrongCode(mixer, files).run();
}

} // namespace culprit
