// Measures two states in turns, and says whether the number differs between them.

#include "bisect/measure/Steps.h"

#include "culprit/support/Error.h"
#include "experiment/Turns.h"
#include "model/CMakeSettings.h"
#include "run/Numbers.h"
#include "run/TestRunner.h"
#include "text/Display.h"
#include <fmt/format.h>

namespace culprit {
namespace {

/// Of the functions that both ends have: by how much it got worse, and then by what share.
Threshold worstFunction(const std::string &measure, const RunResult &good, const RunResult &bad,
                        const Rules &rules) {
  const Measure *rule = rules.measureNamed(measure);
  Threshold number = {.measure = measure,
                      .worse = rule != nullptr && rule->lowerIsWorse ? -1.0 : 1};
  std::optional<std::tuple<bool, double, double>> worst;
  for (const auto &[function, after] : bad.numbers.at(measure)) {
    const auto before = good.number(measure, function);
    if (!before)
      continue;
    // Where none got worse, the one that changed most says most.
    const double change = std::abs(after - *before);
    const std::tuple rank(number.worse * (after - *before) > 0, change, -*before);
    if (!worst || rank > *worst) {
      worst = rank;
      number.function = function;
    }
  }
  if (!worst)
    throw Error(fmt::format("no function has {} at both ends of the range; measure the same input "
                            "at both, for instance with --pin-test",
                            measure));
  return number;
}

void requireNumber(const RunResult &result, const Trial &trial, std::string_view end) {
  if (result.kind == RunResult::Kind::Absent)
    throw Error(
        fmt::format("the {} end lacks the test, so it has no number; pass --pin-test", end));
  if (!result.numbers.empty() || !result.ranTest())
    return;
  const bool fails = result.kind == RunResult::Kind::Failed && !result.failures.empty();
  throw Error(fmt::format(
      "at the {} end, {}, {}; {}", end, trial.label(),
      fails ? "the run fails (" + shorten(result.failures[0].message, 200) + ")" : result.reason,
      fails ? "choose another end, or bisect that failure without --measure"
            : "check that the command prints it, or writes assembly or a code object that has it"));
}

/// Runs until it is clear whether the second side is worse by `least`, and roughly by how much.
void settle(Turns &turns, const LeastChange &least, bool isFirst, MeasuredEnds &ends) {
  Threshold &number = ends.number;
  const auto weigh = [&] {
    ends.good = turns.median(number, 0);
    // Nothing says which way a printed number is worse.
    if (isFirst && number.measure == printedMeasure &&
        turns.worsening(number, ends.good, doubtOfVerdict).estimate < 0)
      number.worse = -number.worse;
    const bool isExact = turns.isSteady(number) && !isResource(number.measure);
    const auto [estimate, low, high] = turns.worsening(number, ends.good, doubtOfVerdict);
    const double counts = least.amount > 0 || isExact
                              ? least.at(ends.good)
                              : noiseFloorOf(number.measure) * std::abs(ends.good);
    ends.bad = ends.good + number.worse * estimate;
    ends.differ = low > 0 && estimate >= counts;
    ends.interval = isExact ? std::nullopt : std::optional(Interval{low, high, turns.pairs()});
    return isExact || high < counts || (ends.differ && low > 0.6 * estimate);
  };
  turns.runUntil(number, weigh);
  ends.records = {turns.recordOf(number, 1), turns.recordOf(number, 0)};
  if (!turns.has(number, 0) || !turns.has(number, 1)) {
    ends.differ = false;
    return;
  }
  weigh();
  ends.records[0].value = ends.bad;
  ends.records[0].outcome = ends.differ ? Outcome::Bad : Outcome::Good;
}

/// A tool may also get slower by waiting, or by using fewer threads. That shows in the elapsed
/// time, and far less in the processor's.
bool growsByWaiting(Turns &turns) {
  constexpr size_t mostPairs = 16;
  const auto shareOf = [&](const char *measure) {
    return turns.worsening({measure}, 1, doubtOfVerdict);
  };
  const auto waits = [&] {
    const PairedChange elapsed = shareOf(elapsedMeasure);
    return elapsed.low > noiseFloorOf(elapsedMeasure) &&
           shareOf(timeMeasure).estimate < elapsed.estimate / 4;
  };
  turns.runUntil({timeMeasure}, [&] {
    return turns.pairs() >= mostPairs || shareOf(timeMeasure).low > 0 || waits();
  });
  return turns.has({timeMeasure}, 0) && turns.has({timeMeasure}, 1) && waits();
}

std::string buildModeOf(const fs::path &tools) {
  static const Regex mode(R"((?:DEBUG|Optimized) build(?: with assertions)?)");
  for (const char *name : {"llc", "opt", "clang"}) {
    if (const fs::path tool = binFolderOf(tools) / name; fs::exists(tool)) {
      const std::string text = run({.arguments = {tool, "--version"}, .timeoutSeconds = 60}).output;
      if (contains(text, "+unoptimized"))
        return "DEBUG build";
      return contains(text, "+assertions") ? "Optimized build with assertions"
                                           : mode.search(text).str(0);
    }
  }
  return "";
}

} // namespace

LeastChange LeastChange::parse(const std::string &text) {
  static const Regex form(R"(^(\d+\.?\d*|\.\d+) *(%?)$)");
  const Match match = form.search(text);
  if (!match && !text.empty())
    throw Error(fmt::format("--threshold '{}' is no change; give a number such as 8, or a share "
                            "such as 5%",
                            text));
  return {std::strtod(match.str(1).c_str(), nullptr), !match[2].empty()};
}

double noiseFloorOf(const std::string &measure) {
  if (measure == instructionsMeasure)
    return 0.001;
  if (measure == memoryMeasure)
    return 0.01;
  return measure == elapsedMeasure ? 0.1 : 0.03;
}

void requireComparableSpeed(const fs::path &goodTools, const fs::path &badTools) {
  if (goodTools.empty() || badTools.empty())
    return;
  const std::string good = buildModeOf(goodTools);
  const std::string bad = buildModeOf(badTools);
  if (good.starts_with("DEBUG") || bad.starts_with("DEBUG"))
    throw Error("the speed of tools that are not optimised says little; measure optimised ones");
  if (contains(good, "assertions") != contains(bad, "assertions"))
    throw Error("only one end's tools have assertions, which would explain any change of speed; "
                "measure tools of one configuration");
}

bool suitsMeasure(const std::string &measure, const Strings &settings) {
  return (measure != timeMeasure && measure != instructionsMeasure) ||
         toLower(settingOf(settings, "CMAKE_BUILD_TYPE").value_or("release")) != "debug";
}

MeasuredEnds measureEnds(Experiment &experiment, const Trial &good, const Trial &bad,
                         const std::optional<Threshold> &followed, const Rules &rules,
                         const LeastChange &least) {
  const std::string &measure = bad.check.measure;
  MeasuredEnds ends = {followed.value_or(Threshold())};
  if (!followed) {
    // The bad end comes first, since a build of the user's is nearest to it.
    std::vector<RunResult> first;
    for (const Trial *trial : {&bad, &good}) {
      experiment.question.isUnconfirmed = true;
      const RunResult &result = first.emplace_back(experiment.runNow({*trial}).front());
      experiment.question.isUnconfirmed = false;
      requireNumber(result, *trial, trial == &bad ? "bad" : "good");
      addRun(ends.records.emplace_back(recordFor(*trial)), result,
             result.numbers.empty() ? Outcome::Untestable : Outcome::Good);
      if (result.numbers.empty())
        return ends;
    }
    if (measure == timeMeasure || measure == instructionsMeasure)
      requireComparableSpeed(first[1].tools, first[0].tools);
    ends.number = worstFunction(measure, first[1], first[0], rules);
  }
  Turns turns(experiment, good, bad);
  if (!followed && measure == timeMeasure && growsByWaiting(turns))
    ends.number.measure = elapsedMeasure;
  settle(turns, least, !followed, ends);
  return ends;
}

} // namespace culprit
