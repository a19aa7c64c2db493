#pragma once

#include "build/Recipe.h"
#include "sys/Process.h"

#include <set>

namespace culprit {

/// A checkout, its build directory, and how commands run there.
struct BuildSite {
  fs::path source;
  fs::path build;
  /// Every command and its output are appended here.
  fs::path log;
  /// See Command::sessionFile.
  fs::path sessionFile;
  /// The user's own build directory, in which culprit removes as little as it can.
  bool borrowed = false;
  /// Leads the status line.
  std::string label;

  /// Runs an isolated command, logs it, and returns its output in `output`.
  ProcessResult runLogged(Command command) const;
};

/// How much of the configuration a change of commit makes stale.
enum class Refresh : std::uint8_t {
  /// Ninja notices whatever changed.
  Nothing,
  /// Sources came or went, and a glob would miss that.
  Configuration,
  /// A cached default may have changed, and CMake would keep the old one.
  Cache
};

Refresh refreshBetween(const Repository &repository, const std::string &from,
                       const std::string &to);

/// Drives CMake and Ninja. Throws MachineTrouble where the host, and not the commit, fails a step.
class Builder {
public:
  Builder(const BuildSite &site, const Recipe &recipe, const Rules &rules)
      : site(site), recipe(recipe), rules(rules) {}

  /// Runs --setup, then brings the configuration up to date with `commit`, which is checked out.
  /// --setup is told of `base`.
  RunResult configure(const Repository &repository, const std::string &commit,
                      const std::string &base);
  RunResult build(const Strings &targets, bool keepGoing);

  bool hasTarget(const std::string &name) const { return targets.contains(name); }
  /// The output of the build that has this file name, or "".
  std::string outputNamed(const std::string &name) const;
  /// Whether any command of the build really ran.
  bool didWork() const { return worked; }

private:
  RunResult step(Strings arguments, const std::string &what);
  RunResult runSetup(const std::string &commit);
  void readTargets();

  const BuildSite &site;
  const Recipe &recipe;
  const Rules &rules;
  std::set<std::string> targets;
  bool worked = false;
};

/// Throws Error, naming the package, where cmake or ninja is missing.
void requireBuildTools();

} // namespace culprit
