#pragma once

#include "build/BuildSite.h"

#include <set>

namespace culprit {

// What Ninja says of a build folder. Paths inside the folder are relative to it.

/// The output of `ninja -t`.
std::string askNinja(const BuildSite &site, Strings tool);

/// Every target, with the name of the rule that builds it.
using NinjaTargets = std::map<std::string, std::string, std::less<>>;
NinjaTargets allTargets(const BuildSite &site);

/// The targets, and every file that build.ninja says they are made from.
std::set<std::string> filesBehind(const BuildSite &site, const Strings &targets);
/// What each command said that it read, as Ninja keeps it.
struct Dependencies {
  /// `folder` has the log, and its paths are relative to `build`.
  Dependencies(const fs::path &folder, const fs::path &build);

  struct Entry {
    /// The output's time then, in nanoseconds.
    std::int64_t time = 0;
    /// Indices into `files`.
    std::vector<size_t> inputs;
  };
  std::map<std::string, Entry> byOutput;
  /// Absolute paths.
  Strings files;
};

/// The object file that is compiled from a file of the checkout, or "".
std::string objectOf(const BuildSite &site, const std::string &source);

/// A command that does not tell Ninja which files it has read.
struct CustomCommand {
  Strings outputs;
  std::string command;
};
std::vector<CustomCommand> customCommands(const BuildSite &site);

} // namespace culprit
