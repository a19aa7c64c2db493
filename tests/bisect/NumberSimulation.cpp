#include "bisect/NumberSimulation.h"

#include "bisect/measure/Steps.h"
#include "run/Numbers.h"

#include <random>

namespace culprit {
namespace {

class NoisyRange : public Series, public Executor {
public:
  explicit NoisyRange(unsigned seed) : random(seed), last(2 + random() % 200) {
    const unsigned kind = random() % 9;
    while (steps.size() < (kind < 3 ? 0U : 1U) + (kind == 8 ? 1 : 0))
      steps.insert(1 + random() % last);
    suspect = !steps.empty() && uniform() < 0.6 ? *steps.begin() : 1 + random() % last;
    drift = (uniform() - 0.5) / 500;
    period = 10 + 300 * uniform();
  }

  size_t size() const override { return last; }
  std::optional<Trial> trialOf(const State &state) override {
    Trial trial = {.source = {std::to_string(state.position)},
                   .check = {.kind = &commandCheck, .measure = timeMeasure}};
    for (const size_t position : state.reverted)
      trial.source.edits.push_back({Edit::Kind::Revert, {std::to_string(position)}});
    return trial;
  }
  std::vector<Candidate> candidates(Experiment & /*experiment*/) override {
    std::vector<Candidate> all(last + 1, {.revertible = true});
    all[suspect].suspicion = static_cast<double>(last);
    return all;
  }
  bool canRevert(size_t /*position*/) override { return true; }
  bool mayMatter(size_t position) override { return steps.contains(position); }

  Terms termsFor(const Trial & /*trial*/, const Question & /*question*/) override { return {}; }
  bool distrust(Doubt /*doubt*/) override { return false; }
  std::vector<RunResult> run(const std::vector<Trial> &trials,
                             const Question & /*question*/) override {
    std::vector<RunResult> results;
    results.reserve(trials.size());
    for (const Trial &trial : trials) {
      const double seconds = timeOf(trial) * slowness();
      results.push_back({.kind = RunResult::Kind::Passed,
                         .testSeconds = 0.1,
                         .numbers = numbersOf({seconds, seconds}, timeMeasure)});
    }
    return results;
  }

  std::set<size_t> steps;
  size_t runs = 0;

private:
  double uniform() { return std::uniform_real_distribution<>()(random); }

  double timeOf(const Trial &trial) const {
    double seconds = 1;
    for (const size_t step : steps)
      if (step <= std::stoul(trial.source.commit) &&
          !isIn(std::to_string(step), trial.source.reverted()))
        seconds *= 1.1;
    return seconds;
  }

  double slowness() {
    ++runs;
    speed += drift + (uniform() < 0.005 ? uniform() - 0.5 : 0);
    const double swing = 0.1 * std::sin(6.28 * static_cast<double>(runs) / period);
    const double outlier = uniform() < 0.05 ? 1 + 2 * uniform() : 1;
    return outlier * std::exp(speed + swing + std::normal_distribution<>(0, 0.05)(random));
  }

  std::mt19937 random;
  size_t last;
  size_t suspect;
  double drift;
  double period;
  double speed = 0;
};

} // namespace

NumberScore simulateNumbers(unsigned firstSeed, int ranges) {
  const Rules rules;
  NumberScore score = {ranges};
  for (int index = 0; index < ranges; ++index) {
    NoisyRange range(firstSeed + index);
    Journal journal;
    Experiment experiment(range, journal, {}, /*fresh=*/false);
    std::set<size_t> blamed;
    for (const MeasuredStep &step :
         bisectNumber(range, experiment, rules, {}, {}).measurement.value_or(Measurement()).steps)
      blamed.insert(step.position);
    score.wrongBlames += std::ranges::includes(range.steps, blamed) ? 0 : 1;
    score.withSteps += range.steps.empty() ? 0 : 1;
    score.found += !blamed.empty() && blamed == range.steps ? 1 : 0;
    score.runs += range.runs;
  }
  return score;
}

} // namespace culprit
