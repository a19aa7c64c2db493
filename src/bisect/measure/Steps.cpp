#include "bisect/measure/Steps.h"

#include "run/Numbers.h"
#include "text/Display.h"
#include <fmt/format.h>

namespace culprit {
namespace {

/// The least share of the change that makes a step.
constexpr double leastShare = 0.1;

/// The part of a series from `first` to `last`. Only the whole one offers reverts.
class Stretch : public Series {
public:
  Stretch(Series &whole, size_t first, size_t last) : whole(whole), first(first), last(last) {}

  size_t size() const override { return last - first; }
  std::optional<Trial> trialOf(const State &state) override {
    return whole.trialOf(inWhole(state));
  }
  std::vector<Candidate> candidates(Experiment &experiment) override {
    const std::vector<Candidate> all = whole.candidates(experiment);
    std::vector<Candidate> own(1);
    for (size_t position = first + 1; position <= last; ++position) {
      const Candidate &one = all[position];
      own.push_back({one.suspicion, one.inert, one.unlikely, false,
                     one.revertedAt != 0 && one.revertedAt <= last ? one.revertedAt - first : 0});
    }
    return own;
  }
  double cost(const State &state) override { return whole.cost(inWhole(state)); }
  void markBuilt(const State &state) override { whole.markBuilt(inWhole(state)); }
  bool mayMatter(size_t position) override { return whole.mayMatter(first + position); }
  bool inputsDiffer(const Trial &left, const Trial &right) override {
    return whole.inputsDiffer(left, right);
  }

private:
  State inWhole(State state) const {
    state.position += first;
    for (size_t &position : state.reverted)
      position += first;
    return state;
  }

  Series &whole;
  size_t first;
  size_t last;
};

std::string titleOf(const std::string &measure, const Rules &rules) {
  const std::map<std::string, std::string> titles = {{printedMeasure, "printed number"},
                                                     {timeMeasure, "CPU time"},
                                                     {elapsedMeasure, "elapsed time"},
                                                     {memoryMeasure, "peak memory"},
                                                     {instructionsMeasure, "instructions"}};
  return titles.contains(measure) ? titles.at(measure) : rules.measureNamed(measure)->title;
}

std::vector<SideEffect> sideEffectsOf(const MeasuredSides &sides, const Threshold &number,
                                      const Rules &rules) {
  const RunResult passing = {.numbers = sides.passing};
  const RunResult failing = {.numbers = sides.failing};
  std::vector<SideEffect> effects;
  for (const Measure &rule : rules.measures) {
    const auto before = passing.number(rule.name, number.function);
    const auto after = failing.number(rule.name, number.function);
    if (rule.name != number.measure && rules.measureNamed(rule.name) == &rule && before && after &&
        *before != *after)
      effects.push_back({rule.name, rule.title, *before, *after,
                         rule.lowerIsWorse ? *after < *before : *before == 0});
  }
  return effects;
}

class StepSearch {
public:
  StepSearch(Series &series, Experiment &experiment, const Rules &rules, const LeastChange &least,
             const BisectionOptions &options)
      : series(series), experiment(experiment), rules(rules), least(least), options(options),
        whole(measureEnds(experiment, series.trialAt(0), series.trialAt(series.size()), {}, rules,
                          least)) {}

  MeasuredConclusion run() {
    MeasuredConclusion outcome = {.probes = whole.records};
    if (!std::ranges::all_of(whole.records, [](auto &end) { return end.value.has_value(); }))
      return outcome;
    const Threshold &number = whole.number;
    Measurement &measurement =
        outcome.measurement.emplace(Measurement{series.trialAt(0).check.measure,
                                                titleOf(number.measure, rules),
                                                number.function,
                                                whole.good,
                                                whole.bad,
                                                {},
                                                whole.interval});
    if (options.announce)
      options.announce(fmt::format("{}{}: {} at the good end, and {} at the bad end",
                                   measurement.title,
                                   number.function.empty() ? "" : " of " + number.function,
                                   formatNumber(whole.good), formatNumber(whole.bad)));
    measurement.isBetter = whole.interval ? whole.interval->high < 0 : whole.gap() < 0;
    if (!whole.differ)
      return outcome;
    findSteps(outcome.probes);
    if (steps.empty()) {
      outcome.conclusion = undecided;
      return outcome;
    }
    std::ranges::stable_sort(steps, std::greater(), [](auto &one) { return one.step.share; });
    for (const Found &found : steps)
      measurement.steps.push_back(found.step);
    outcome.conclusion = steps[0].conclusion;
    for (size_t index = 1; index < steps.size(); ++index) {
      outcome.conclusion.also.push_back(steps[index].step.position);
      std::ranges::copy(steps[index].conclusion.control,
                        std::back_inserter(outcome.conclusion.control));
    }
    outcome.conclusion.diagnosis = {
        Cause::Regression, "Nothing fails, but the number gets worse.",
        "Only its author can judge whether that is a price worth paying."};
    measurement.interval = outcome.conclusion.measured.interval;
    measurement.sideEffects = sideEffectsOf(outcome.conclusion.measured, number, rules);
    judgeByStep(steps[0]);
    return outcome;
  }

private:
  struct Open {
    size_t first;
    size_t last;
    /// By how much the number gets worse in it, as far as is known.
    double gap;
  };
  struct Found {
    MeasuredStep step;
    Conclusion conclusion;
  };

  double leastStep() const { return std::max(leastShare * whole.gap(), least.at(whole.good)); }

  /// Whether the steps leave a part of the change that is worth a search, and is not just noise.
  bool leaveMore(const std::vector<Found> &found) const {
    const auto margin = [](const std::optional<Interval> &interval) {
      return interval ? (interval->high - interval->low) / 2 : 0;
    };
    double left = 1;
    double noise = margin(whole.interval) / whole.gap();
    for (const auto &[step, conclusion] : found) {
      left -= step.share;
      noise = std::hypot(noise, step.share * margin(conclusion.measured.interval) /
                                    std::abs(step.after - step.before));
    }
    return found.empty() || left > std::max(1 - enoughExplained + 1e-9, noise / 2);
  }

  void judgeBy(const MeasuredEnds &ends, const Trial &reference, double atReference, double cut,
               double leastChange) {
    Threshold threshold = ends.number;
    threshold.cut = cut;
    threshold.leastChange = leastChange;
    if (whole.interval) {
      threshold.reference = reference;
      threshold.atReference = atReference;
      // What is known of a noisy number is only on which side of the last cut it was.
      experiment.forgetAll();
    }
    experiment.question.judge = beyondThreshold;
    experiment.question.threshold = threshold;
    experiment.startAgain();
  }

  /// For the hunks and the patch, which are to undo most of the step.
  void judgeByStep(const Found &found) {
    const double undone =
        (whole.interval ? 0.5 : enoughExplained) * (found.step.after - found.step.before);
    const size_t last = series.size();
    const bool atBadEnd = found.conclusion.result.proof == Proof::Revert ||
                          series.trialOf({last, {found.step.position}});
    const double level = atBadEnd ? whole.bad : found.step.after;
    judgeBy(whole, atBadEnd ? series.trialAt(last) : found.conclusion.failing, level,
            level - undone, std::abs(undone) * (whole.interval ? 0.5 : 1));
  }

  Conclusion searchIn(const Open &part, const MeasuredEnds &ends, bool mayRevert,
                      std::vector<ProbeRecord> &probes) {
    // Below the middle, where two equal steps would leave the number.
    const double cutShare = whole.interval ? 0.33 : 0.45;
    const double floor = whole.interval && least.amount == 0
                             ? noiseFloorOf(ends.number.measure) * std::abs(ends.good)
                             : 0;
    judgeBy(ends, series.trialAt(part.first), ends.good,
            ends.good + cutShare * (ends.bad - ends.good),
            whole.interval ? std::max(floor, leastStep()) / 2 : 0);
    Stretch stretch(series, part.first, part.last);
    BisectionOptions how = options;
    how.mostMisled = whole.interval ? 1 : how.mostMisled;
    Conclusion conclusion = bisect(mayRevert ? series : stretch, experiment, how);
    for (const ProbeRecord &probe : experiment.records())
      if (std::ranges::none_of(probes, [&](const ProbeRecord &known) {
            return known.commit == probe.commit && known.reverted == probe.reverted &&
                   known.experiment == probe.experiment;
          }))
        probes.push_back(probe);
    SearchResult &result = conclusion.result;
    for (size_t &position : result.positions)
      position += part.first;
    for (size_t *position :
         {&result.superseded, &result.with, &result.without, &conclusion.misledAt})
      *position += *position == 0 ? 0 : part.first;
    conclusion.also.clear();
    conclusion.control.resize(std::min<size_t>(conclusion.control.size(), 2));
    return conclusion;
  }

  /// The control says how large the step is, and the search where it starts.
  MeasuredStep stepOf(const Conclusion &conclusion) const {
    const double before = conclusion.control.at(0).value.value();
    const double after = conclusion.control.at(1).value.value();
    const ProbeRecord *probe = whole.interval ? experiment.recordOf(conclusion.passing) : nullptr;
    const double level = probe != nullptr ? probe->value.value_or(before) : before;
    const double change =
        before > 0 && level > 0 ? (after - before) * level / before : after - before;
    return {.position = conclusion.result.positions[0],
            .before = before,
            .after = after,
            .share = change / (whole.bad - whole.good)};
  }

  /// Keeps the step if it counts, and returns whether it does. What lies around it stays open.
  bool takeStep(Conclusion conclusion, const Open &searched, const MeasuredEnds &ends) {
    const MeasuredStep step = stepOf(conclusion);
    const ProbeRecord *passing = experiment.recordOf(conclusion.passing);
    const double level = passing != nullptr ? passing->value.value_or(step.before) : step.before;
    const double below = ends.number.worse * (level - ends.good);
    if (step.position - 1 > searched.first)
      open.push_back({searched.first, step.position - 1, below});
    if (step.position < searched.last)
      open.push_back({step.position, searched.last, ends.gap() - below - step.share * whole.gap()});
    if (step.share * whole.gap() < leastStep() * (1 - 1e-9))
      return false;
    if (leaveMore({{step, conclusion}}))
      conclusion.result.revertHelps.reset();
    steps.push_back({step, std::move(conclusion)});
    return true;
  }

  void findSteps(std::vector<ProbeRecord> &probes) {
    constexpr int mostSearches = 8;
    constexpr int mostSmallInARow = 3;
    open = {{0, series.size(), whole.gap()}};
    for (int searches = 0, small = 0;
         searches < mostSearches && small < mostSmallInARow && leaveMore(steps) && !open.empty();
         ++searches) {
      std::ranges::sort(open, {}, &Open::gap);
      const Open next = open.back();
      open.pop_back();
      if (next.gap < leastStep())
        break;
      const bool isWhole = searches == 0;
      const MeasuredEnds ends =
          isWhole ? whole
                  : measureEnds(experiment, series.trialAt(next.first), series.trialAt(next.last),
                                whole.number, rules, least);
      if (!ends.differ || ends.gap() < leastStep())
        continue;
      Conclusion conclusion = searchIn(next, ends, /*mayRevert=*/isWhole, probes);
      // A revert that undoes only a part does not say where the rest is.
      if (conclusion.result.proof == Proof::Revert && leaveMore({{stepOf(conclusion), conclusion}}))
        conclusion = searchIn(next, ends, /*mayRevert=*/false, probes);
      // A noisy search ends where nothing changes if that lies between two steps.
      const size_t between = std::min(conclusion.misledAt, next.last - 1);
      if (conclusion.result.status == Status::Found)
        small = takeStep(conclusion, next, ends) ? 0 : small + 1;
      else if (whole.interval && between > next.first)
        open.insert(open.end(),
                    {{next.first, between, ends.gap() / 2}, {between, next.last, ends.gap() / 2}});
      else if (conclusion.result.status == Status::Ambiguous && isWhole)
        undecided = conclusion;
    }
  }

  Series &series;
  Experiment &experiment;
  const Rules &rules;
  const LeastChange &least;
  const BisectionOptions &options;
  const MeasuredEnds whole;
  std::vector<Found> steps;
  std::vector<Open> open;
  Conclusion undecided = {{Status::Ambiguous}};
};

} // namespace

MeasuredConclusion bisectNumber(Series &series, Experiment &experiment, const Rules &rules,
                                const LeastChange &least, const BisectionOptions &options) {
  return StepSearch(series, experiment, rules, least, options).run();
}

} // namespace culprit
