#pragma once

#include "build/Ninja.h"

#include <unordered_map>

namespace culprit {

/// What a finished build read, and what it took. No one source lists the inputs, so this joins
/// Ninja's manifest, the dependencies that the compilers reported, and Ninja's log.
class BuildGraph {
public:
  BuildGraph(const BuildSite &site, const Strings &targets);

  /// Whether the build read this file of the repository.
  bool reads(const std::string &path) const { return readers.contains(path); }
  /// The commands that must run again when the file changes, as indices into `seconds()`.
  /// With `onlyPatterns`, the instruction selectors are the only generated files that change.
  std::vector<size_t> affectedBy(const std::string &path, bool onlyPatterns = false) const;
  /// The .cpp files that are compiled again then.
  Strings sourcesAffectedBy(const std::string &path) const;
  const std::vector<double> &seconds() const { return times; }

  /// The build has succeeded, and nothing reaches the test that its compilers did not report.
  bool isWhole = true;

private:
  size_t commandFor(const std::string &output);
  void readDependencies(const BuildSite &site);
  void readTimes(const BuildSite &site);

  /// By input: a repository path, or a generated file's path in the build after a colon.
  std::unordered_map<std::string, std::vector<size_t>> readers;
  std::unordered_map<std::string, size_t> commands;
  Strings outputs;
  std::vector<double> times;
};

} // namespace culprit
