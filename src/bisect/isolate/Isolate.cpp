#include "bisect/isolate/Isolate.h"

#include "culprit/support/Error.h"
#include "locate/Mapper.h"
#include "run/CompilerLine.h"
#include "sys/Progress.h"
#include "text/Display.h"
#include <fmt/format.h>

namespace culprit {
namespace {

std::string releaseOf(const Compilers &compilers) {
  static const Regex version(R"(version (\d+)\.)");
  if (compilers.tree)
    return majorVersionOf(*compilers.tree);
  const ProcessResult process = runTool(compilers.tools[1], {"llc", "--version"}, {});
  return version.search(process.output).str(1);
}

/// Leaves out what names this machine's files, and the comments that the printer adds.
std::string withRunLine(const Excerpt &excerpt, const std::string &reduced) {
  static const Regex noise(R"((?m)^(?:; ModuleID = |source_filename = |; Function Attrs: ).*\n)");
  const bool isMir = excerpt.extension == ".mir";
  return fmt::format("{} RUN: {}\n\n{}\n", isMir ? "#" : ";", excerpt.line("%s"),
                     trim(isMir ? reduced : noise.replaceAll(reduced, "")));
}

void reduceFirstOf(const std::vector<Excerpt> &excerpts, const Compilers &compilers,
                   Insight &insight) {
  const auto &[earlier, later] = compilers.tools;
  const std::string &userBuild = compilers.options.buildDirectory;
  const fs::path reducer = findReducer(
      {later, userBuild.empty() ? "" : fs::path(userBuild) / "bin", earlier}, releaseOf(compilers));
  Irreducible why = {"no IR was found on which opt or llc shows the same"};
  for (const Excerpt &excerpt : excerpts) {
    Reducible subject = {excerpt.input,
                         excerpt.extension,
                         "set -o pipefail\n" + excerpt.line("input" + excerpt.extension) + "\n",
                         compilers.tools,
                         compilers.failure,
                         compilers.change};
    // An earlier release may not read the later one's IR, and then has nothing to add to a crash.
    if (!subject.runOn(excerpt.input, 0).succeeded() &&
        !subject.runOn(excerpt.input, 1).succeeded())
      subject.tools[0] = later;
    const auto result = shrink(subject, reducer);
    if (const auto *reduced = std::get_if<std::string>(&result)) {
      insight.reduction =
          saveReduction(subject, withRunLine(excerpt, *reduced), compilers.context.resultsFolder(),
                        "reduced" + excerpt.extension, compilers.context.rules);
      return;
    }
    why = std::get<Irreducible>(result);
  }
  insight.notes.push_back(fmt::format("The input was not reduced, because {}.", why.reason));
}

std::vector<Excerpt> isolateFailure(Mixer &mixer) {
  Insight &insight = mixer.insight;
  const std::vector<Compile> files = isolateFiles(mixer);
  if (files.empty() || files[0].source.empty())
    return {};
  if (files[0].status != 0)
    return isolateCrash(mixer, {files[0], mixer.compilers.tools[1]});
  const std::string error = findUndefinedBehavior(mixer, files);
  insight.isolated.value().undefinedBehavior = error;
  if (!error.empty())
    insight.diagnosis = {
        Cause::UndefinedBehavior,
        fmt::format("With the earlier compiler, UndefinedBehaviorSanitizer reports {}. "
                    "A compiler may do anything with such code.",
                    error),
        "Mend that in your program first. If the failure stays, bisect it again."};
  return isolateWrongCode(mixer, files);
}

Check withoutMeasure(Check check) {
  check.measure.clear();
  return check;
}

} // namespace

void Insight::addTo(Verdict &verdict) const {
  verdict.isolated = isolated;
  verdict.reduction = reduction;
  verdict.diagnosis = diagnosis ? diagnosis : verdict.diagnosis;
  verdict.control.insert(verdict.control.end(), control.begin(), control.end());
  append(verdict.notes, notes);
}

Mixer::Mixer(const Compilers &compilers)
    : compilers(compilers), executor(compilers.options.build, compilers.context.rules,
                                     compilers.context.workDirectory / "toolchain-logs"),
      experiment(executor, journal, {.failure = compilers.failure, .isSteady = compilers.isSteady},
                 /*fresh=*/false) {}

Trial Mixer::trialOf(Mix mix, std::string what) const {
  mix.later = compilers.tools[1];
  return {.configuration = {.toolchain = compilers.tools[0], .mix = std::move(mix)},
          .check = withoutMeasure(compilers.check),
          .experiment = std::move(what)};
}

Trial Mixer::allBy(size_t side) const {
  return trialOf({.all = side == 1}, side == 1 ? "the later compiler" : "the earlier compiler");
}

std::vector<Compile> Mixer::compilesOf(size_t side) {
  if (experiment.storedRuns(allBy(side)).empty())
    experiment.observe(allBy(side));
  return compilesIn(experiment.storedRuns(allBy(side)).back().compiles);
}

Conclusion Mixer::search(NumberedSeries series) {
  experiment.startAgain();
  return bisect(series, experiment,
                {.confidence = compilers.options.search.confidence, .announce = announce});
}

bool Mixer::confirms(const Trial &passing, const Trial &failing) {
  constexpr double sometimes = 0.3;
  const ControlResult control =
      runControl(experiment, passing, failing, compilers.isSteady ? 1 : sometimes);
  if (control.holds)
    std::ranges::copy(control.sides, std::back_inserter(insight.control));
  return control.holds;
}

void saveExcerpt(Mixer &mixer, const Excerpt &excerpt, const std::optional<std::string> &after) {
  Isolated &isolated = mixer.insight.isolated.value();
  const fs::path folder = mixer.compilers.context.resultsFolder() /
                          ("pass-" + digest({excerpt.input, isolated.pass}).substr(0, 6));
  const std::string afterFile = folder / ("after" + excerpt.extension);
  isolated.before = folder / ("before" + excerpt.extension);
  writeFile(isolated.before, excerpt.input);
  if (after)
    writeFile(isolated.after = afterFile, *after);
  if (!excerpt.command.empty())
    isolated.command = excerpt.line(shellJoin({isolated.before}), shellJoin({afterFile}));
}

Diagnosis diagnoseExposure(const Mixer &mixer, const Excerpt &excerpt, bool crashes) {
  constexpr size_t filesNamed = 3;
  const Compilers &compilers = mixer.compilers;
  const std::string &pass = mixer.insight.isolated.value().pass;
  Failure failure = compilers.failure;
  failure.pass = failure.pass.empty() ? pass : failure.pass;
  const Subject subject = {
      LitTest::parse("input.ll", fmt::format("; RUN: {}\n{}", excerpt.line("%s"), excerpt.input)),
      failure};
  const auto files = Mapper(compilers.context.rules, compilers.tree, compilers.context.indexCache())
                         .map(subject, filesNamed);
  Strings paths;
  for (const ImplementationFile &file : files)
    paths.push_back(file.path);
  const Strings maintainers = compilers.tree ? maintainersOf(files, *compilers.tree) : Strings();
  return {Cause::Exposed,
          fmt::format("The bug is older: the earlier compiler {} when {} gets the same IR.{}",
                      crashes ? "fails in the same way" : "makes the same wrong code",
                      pass.empty() ? "it" : pass,
                      crashes ? "" : " That IR still works until that pass has run."),
          fmt::format(
              "Mend {}{}.{}{}", pass.empty() ? "the pass that fails" : pass,
              paths.empty() ? "" : ", for which look at " + join(paths, ", "),
              maintainers.empty() ? "" : " Its maintainers are " + join(maintainers, ", ") + ".",
              crashes ? ""
                      : " If that pass is right, the IR that it gets promises more than is true.")};
}

bool wantsInsight(const BisectOptions &options, const Check &check, const Failure &failure,
                  double seconds) {
  constexpr double quick = 10;
  if (check.command.empty() || options.findFix || !options.build.host.empty())
    return false;
  return options.isolate || options.search.reduce || !check.measure.empty() ||
         (failure.kind == FailureKind::Crash && seconds < quick &&
          std::ranges::all_of(
              commandsOf(check.command), [](auto &one) { return isCompilerName(one.program); }));
}

Insight lookInside(const Compilers &compilers, const std::optional<Diagnosis> &known) {
  const BisectOptions &options = compilers.options;
  Mixer mixer(compilers);
  Insight &insight = mixer.insight;
  try {
    const std::vector<Excerpt> excerpts =
        compilers.change ? explainCommandsNumber(mixer, known.value()) : isolateFailure(mixer);
    if (!options.isolate && !options.search.reduce) {
      insight.notes.clear();
      if (insight.isolated && insight.isolated->pass.empty())
        insight = {};
    }
    if (options.search.reduce)
      reduceFirstOf(excerpts, compilers, insight);
  } catch (const Interrupted &interruption) {
    insight.notes.push_back(
        fmt::format("The look inside the command stopped: {}.", interruption.what()));
  }
  if (insight.isolated && insight.isolated->sourcesSearched > 1)
    insight.notes.emplace_back("What the command built last is a mix of both compilers, so build "
                               "it again before you use it.");
  return insight;
}

void requireCompiling(const Compilers &compilers) {
  Mixer mixer(compilers);
  if (std::ranges::all_of(mixer.compilesOf(1),
                          [](const Compile &one) { return one.source.empty(); }))
    throw Error("--run compiles no source file with the clang, opt or llc on its PATH, so it is "
                "the same at "
                "every commit; name the compiler without a folder, as in 'CC=clang', and have it "
                "rebuild everything each time, as 'make clean all' does");
}

} // namespace culprit
