#include "bisect/InParallel.h"

#include "search/Rounds.h"

#include <deque>

namespace culprit {
namespace {

class WorkerPool : public Pool {
public:
  WorkerPool(Series &series, Experiment &experiment, Workers &workers)
      : series(series), experiment(experiment), workers(workers) {}

  size_t beginRound() override { return workers.beginRound(); }

  void start(const State &state) override {
    const Trial trial = series.trialOf(state).value();
    if (experiment.lookUp(trial)) {
      known.push_back(state);
    } else {
      workers.start(trial);
      started[trial.identity()] = state;
    }
  }

  void cancel(const State &state) override {
    if (std::erase(known, state) == 0)
      workers.cancel(series.trialOf(state).value());
  }

  State next() override {
    if (known.empty()) {
      const auto [trial, results] = workers.next();
      experiment.store(trial, results);
      known.push_back(started.at(trial.identity()));
    }
    State state = known.front();
    known.pop_front();
    // The bad end's own failure is what the others are compared with.
    if (state == State{series.size()})
      experiment.reproduce(series.trialAt(series.size()), Patience::Once);
    return state;
  }

  Outcome outcomeOf(const State &state) override {
    return experiment.lookUp(series.trialOf(state).value()).value_or(Outcome::Untestable);
  }

private:
  Series &series;
  Experiment &experiment;
  Workers &workers;
  std::map<std::string, State> started;
  std::deque<State> known;
};

} // namespace

std::vector<State> runInParallel(Series &series, Experiment &experiment) {
  Workers *workers = experiment.executor.workers();
  if (workers == nullptr)
    return {};
  WorkerPool pool(series, experiment, *workers);
  return narrowInRounds(series.candidates(experiment), pool);
}

} // namespace culprit
