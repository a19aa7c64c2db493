#pragma once

#include "bisect/BisectOptions.h"
#include "bisect/Bisection.h"
#include "experiment/ToolchainExecutor.h"
#include "passes/Excerpt.h"
#include "triage/Context.h"

namespace culprit {

/// Two folders of tools on which a command differs. What follows needs no commits.
struct Compilers {
  const Context &context;
  const BisectOptions &options;
  Check check;
  /// As the later tools show it, and whether they do in every run.
  Failure failure;
  bool isSteady = true;
  std::optional<KeptChange> change;
  /// The earlier and the later bin folder.
  std::array<fs::path, 2> tools;
  /// The later tools' source, if it is at hand.
  std::optional<Tree> tree;
};

/// What the look inside a command has shown.
struct Insight {
  std::optional<Isolated> isolated;
  /// Where that settles the cause, or adds to a number's.
  std::optional<Diagnosis> diagnosis;
  std::optional<Reduction> reduction;
  std::vector<ProbeRecord> control;
  Strings notes;

  void addTo(Verdict &verdict) const;
};

/// Whether the options ask for that look, or it is cheap and may change the advice: a single
/// compiler crashes, within `seconds`.
bool wantsInsight(const BisectOptions &options, const Check &check, const Failure &failure,
                  double seconds);
/// `known` is the cause so far.
Insight lookInside(const Compilers &compilers, const std::optional<Diagnosis> &known);
/// For a command that does not tell the ends apart. Throws Error if it compiles nothing.
void requireCompiling(const Compilers &compilers);

// The rest is shared by the files of this folder.

/// Positions that are nothing but numbers, each with its trial.
class NumberedSeries : public Series {
public:
  NumberedSeries(size_t last, std::function<Trial(size_t)> trialFor)
      : last(last), trialFor(std::move(trialFor)) {}
  size_t size() const override { return last; }
  std::optional<Trial> trialOf(const State &state) override { return trialFor(state.position); }
  std::vector<Candidate> candidates(Experiment & /*experiment*/) override {
    return std::vector<Candidate>(last + 1);
  }
  bool mayMatter(size_t /*position*/) override { return false; }

private:
  size_t last;
  std::function<Trial(size_t)> trialFor;
};

/// Runs the command with the two compilers mixed.
struct Mixer {
  explicit Mixer(const Compilers &compilers);

  /// The mix's `later` is filled in.
  Trial trialOf(Mix mix, std::string what) const;
  /// What the command compiles when one side's tools get every unit.
  std::vector<Compile> compilesOf(size_t side);
  Trial allBy(size_t side) const;
  Conclusion search(NumberedSeries series);
  /// Whether the two differ now, in a control that goes into the insight.
  bool confirms(const Trial &passing, const Trial &failing);

  const Compilers &compilers;
  ToolchainExecutor executor;
  Journal journal;
  Experiment experiment;
  TemporaryDirectory scratch;
  Insight insight;
};

/// The fewest units that need the later compiler, as that compiles them. Where there are none, the
/// insight says why.
std::vector<Compile> isolateFiles(Mixer &mixer);
/// The first error that UndefinedBehaviorSanitizer reports in them with the earlier one, or "".
std::string findUndefinedBehavior(Mixer &mixer, const std::vector<Compile> &files);

/// For each of these, the excerpts that come back are those that may be reduced, best first.
/// A compiler that fails on its file.
std::vector<Excerpt> isolateCrash(Mixer &mixer, const Rerun &rerun);
/// Files that compile, and then do the wrong thing.
std::vector<Excerpt> isolateWrongCode(Mixer &mixer, const std::vector<Compile> &files);
/// Says which passes are behind a number.
std::vector<Excerpt> explainCommandsNumber(Mixer &mixer, Diagnosis diagnosis);

/// Writes the IR around a pass's run into the results folder, and names it in the insight.
void saveExcerpt(Mixer &mixer, const Excerpt &excerpt, const std::optional<std::string> &after);
/// The cause, once the earlier tools have failed on the excerpt too.
Diagnosis diagnoseExposure(const Mixer &mixer, const Excerpt &excerpt, bool crashes);

} // namespace culprit
