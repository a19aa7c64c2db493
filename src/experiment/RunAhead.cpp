#include "experiment/Experiment.h"

#include "search/Rounds.h"

#include <deque>

namespace culprit {
namespace {

class WorkerPool : public Pool {
public:
  WorkerPool(std::function<Trial(const State &)> trialOf, size_t badEnd, Experiment &experiment,
             Workers &workers)
      : trialOf(std::move(trialOf)), badEnd(badEnd), experiment(experiment), workers(workers) {}

  size_t beginRound() override { return workers.beginRound(); }

  void start(const State &state) override {
    const Trial trial = trialOf(state);
    if (experiment.lookUp(trial)) {
      known.push_back(state);
    } else {
      workers.start(trial, experiment.question);
      started[trial.key()] = state;
    }
  }

  void cancel(const State &state) override {
    if (std::erase(known, state) == 0)
      workers.cancel(trialOf(state));
  }

  State next() override {
    if (known.empty()) {
      const auto [trial, results] = workers.next();
      experiment.store(trial, results);
      ++experiment.builds;
      known.push_back(started.at(trial.key()));
    }
    State state = known.front();
    known.pop_front();
    // The bad end's own failure is what the others are compared with.
    if (state == State{badEnd})
      experiment.reproduce(trialOf(state), Patience::Once);
    return state;
  }

  Outcome outcomeOf(const State &state) override {
    return experiment.lookUp(trialOf(state)).value_or(Outcome::Untestable);
  }

private:
  std::function<Trial(const State &)> trialOf;
  size_t badEnd;
  Experiment &experiment;
  Workers &workers;
  std::map<std::string, State> started;
  std::deque<State> known;
};

} // namespace

std::vector<State> Experiment::runAhead(const std::function<std::vector<Candidate>()> &candidates,
                                        const std::function<Trial(const State &)> &trialOf) {
  Workers *workers = termsFor(trialOf({0})).workers;
  // A noisy number means something only beside its reference, on the same machine.
  if (workers == nullptr || (question.threshold && question.threshold->reference))
    return {};
  const std::vector<Candidate> known = candidates();
  WorkerPool pool(trialOf, known.size() - 1, *this, *workers);
  return narrowInRounds(known, pool);
}

} // namespace culprit
