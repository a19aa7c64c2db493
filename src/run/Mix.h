#pragma once

#include "sys/Files.h"
#include "text/Text.h"

namespace culprit {

/// Has a later toolchain compile some of a command's files. A unit is what one compiler is chosen
/// for: a source file of clang's, a link, or the input of opt or llc.
struct Mix {
  /// Its folder of tools. It gets `units`, or with `all` every one.
  std::string later;
  bool all = false;
  Strings units;
  /// The units that get these further arguments, are compiled from this IR instead of their
  /// source, and have this object linked into them.
  Strings focus;
  Strings arguments;
  std::string input;
  std::string object;

  bool operator==(const Mix &) const = default;
};

/// One run of a compiler under a Mix.
struct Compile {
  std::string unit;
  /// For people. It is "" for a link.
  std::string source;
  std::string tool;
  /// Without the input, the outputs, and what says where to stop.
  Strings options;
  std::string input;
  std::string directory;
  /// A digest of what it wrote, or "" where that is not known.
  std::string output;
  int status = 0;
  double seconds = 0;
};

/// Fills `folder` with a bin/ that has the earlier tools, and in place of the compilers scripts
/// that choose. They keep their objects there too. Sources are named from `directory`.
fs::path prepareMix(const fs::path &earlier, const Mix &mix, const fs::path &directory,
                    const fs::path &folder);
/// What has been compiled since then, for RunResult::compiles.
std::string recordOfMix(const fs::path &folder);
/// The last run for each unit, in the order of their names.
std::vector<Compile> compilesIn(const std::string &record);
/// The subprogram "compiler", which those scripts start with the folder, a name and its arguments.
int runMixedCompiler(const Strings &arguments);

} // namespace culprit
