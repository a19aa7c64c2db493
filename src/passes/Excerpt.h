#pragma once

#include "passes/Rerun.h"

namespace culprit {

/// A part of a compile that opt or llc can do by itself: some IR or MIR, and what is run on it.
struct Excerpt {
  std::string input;
  /// ".ll" or ".mir".
  std::string extension;
  /// Without the input and the output. A second one, if any, reads what the first prints.
  Strings command;
  Strings then;

  /// A shell command that reads `file`, and writes to `output`. Neither is quoted.
  std::string line(std::string_view file, std::string_view output = "-") const;
  /// With these tools. It prints the result.
  ProcessResult run(const fs::path &tools) const;
};

/// What a pass is given in one run, with each command that may repeat only that run.
struct PassExcerpts {
  std::string before;
  std::string extension;
  /// Empty where the run does not come to an end.
  std::optional<std::string> after;
  std::vector<Excerpt> excerpts;
};

/// `runs` are those of the whole compile up to this one. Its number is 0 for a pass of the back end
/// that cannot be skipped.
PassExcerpts excerptsOfPass(const Rerun &rerun, const PassRun &run,
                            const std::vector<PassRun> &runs);
/// The back end alone, the middle end alone, and both, as far as the compile has them.
std::vector<Excerpt> excerptsOfHalves(const Rerun &rerun);

/// The bodies of the functions in IR or MIR, by name, without the numbers that printing makes up.
std::map<std::string, std::string> bodiesIn(std::string_view text);

} // namespace culprit
