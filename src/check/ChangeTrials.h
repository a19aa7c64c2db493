#pragma once

#include "bisect/BisectOptions.h"
#include "check/Change.h"
#include "experiment/Journal.h"
#include "experiment/LocalExecutor.h"

namespace culprit {

/// What became of one test or build output.
struct Examined {
  enum class Result : std::uint8_t {
    /// It passed, or failed as its XFAIL line says.
    Passed,
    /// A finding has been added.
    Blamed,
    NotRun,
    /// It failed, and a run shows that this is not the change's doing.
    Innocent,
    /// It failed, and nothing shows whose doing that is.
    Undecided
  };
  Result result = Result::Passed;
  /// It follows "because".
  std::string why;
};

/// Runs the trials of a change with the settings of the user's build. A failure becomes a finding
/// only once a search, with its control, has blamed the change.
class ChangeTrials {
public:
  ChangeTrials(const Context &context, BisectOptions options, Workspace &workspace,
               const Change &change, std::vector<Finding> &findings);

  /// Builds with these CMake settings besides from now on.
  void useSettings(const Strings &settings);
  const Recipe &recipe() const { return current; }
  LocalExecutor &executor() { return running.value(); }

  Trial at(size_t position, const Check &check) const;
  Trial atEnd(const Check &check) const { return at(change.range.size(), check); }
  RunResult run(const Trial &trial);

  /// Runs a trial of the merged change, and looks into its failure.
  Examined examine(const Trial &trial);
  /// For a failure that the merged change has just shown.
  Examined lookInto(const Failure &failure, const Check &check);
  /// Searches with a judge by which the base passes. `checks` has one for each position. Adds a
  /// finding, and returns true, if the control holds.
  bool blameFirst(const Question &question, const std::vector<Check> &checks,
                  const std::optional<Diagnosis> &diagnosis);
  /// More findings would only keep the user waiting.
  bool hasEnough() const;
  bool hasFindings() const { return !findings.empty(); }

  const Context &context;
  Workspace &workspace;
  const Change &change;

private:
  Examined bisectFailure(const Failure &failure, const std::vector<Check> &checks);

  std::vector<Finding> &findings;
  BisectOptions options;
  Journal journal;
  Recipe current;
  std::optional<LocalExecutor> running;
};

} // namespace culprit
