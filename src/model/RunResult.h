#pragma once

#include "culprit/model/Failure.h"
#include "culprit/model/Verdict.h"

#include <memory>
#include <optional>

namespace culprit {

class BuildGraph;

/// By measure, and then by function. A number that belongs to no function is under "".
using Numbers = std::map<std::string, std::map<std::string, double>>;

/// One run, before it is compared with the failure being looked for.
struct RunResult {
  enum class Kind : std::uint8_t { Passed, Failed, Absent, Untestable };
  /// What kept the test from running.
  enum class Obstacle : std::uint8_t { None, CMake, Ninja, Lit, Unsupported };

  Kind kind = Kind::Untestable;
  std::vector<Failure> failures;
  /// Why it is untestable.
  std::string reason;
  double buildSeconds = 0;
  double testSeconds = 0;
  /// The test failed, and is marked XFAIL.
  bool expected = false;
  /// For a check that measures.
  Numbers numbers;

  // The journal keeps none of the rest.
  Obstacle obstacle = Obstacle::None;
  /// What the test, or the step that failed, printed.
  std::string output;
  /// For a trial that captures: the files in lit's Output/ afterwards, by name.
  std::map<std::string, std::string> leftovers;
  /// For one that asks for them: the text of Tracing::file, and what its build read.
  std::string trace;
  std::shared_ptr<const BuildGraph> graph;
  /// For a trial that mixes two compilers: a line of JSON for each run of one.
  std::string compiles;
  /// Where several tests ran: whether each that came to an end has passed.
  std::map<std::string, bool> passed;
  /// The folder of its tools, which lasts for the next few builds; or "".
  std::string tools;
  /// Its log file, or the page of the remote build and the round in which that was forced.
  std::string log;
  int round = 0;
  /// It is the first run of a state that had to be built.
  bool isNewBuild = false;
  /// It comes from an earlier run of culprit.
  bool remembered = false;

  /// False where the source did not build, so that running it again is pointless.
  bool ranTest() const { return testSeconds > 0; }
  /// The failure that is compatible with `reference`, or null. Renames change a test's name, so
  /// that part is not compared.
  const Failure *find(const Signature &reference) const;
  Outcome outcomeFor(const Signature &reference) const;
  std::optional<double> number(const std::string &measure, const std::string &function) const;
  /// A line for the user on why the outcome is Untestable.
  std::string whyUntestable() const;
};

/// Counts one more run of a trial.
void addRun(ProbeRecord &record, const RunResult &result, Outcome outcome);

} // namespace culprit
