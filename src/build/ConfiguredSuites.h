#pragma once

#include "build/Ninja.h"
#include "rules/Rules.h"

namespace culprit {

/// What a checkout and its configured build say of their lit suites.
class ConfiguredSuites {
public:
  ConfiguredSuites(const BuildSite &site, const Rules &rules) : site(site), rules(rules) {}

  /// The nearest folder above the test that has a lit configuration, or ".".
  std::string rootOf(const std::string &test) const;
  /// The folder of the build that has the suite's generated configuration, or an empty path.
  fs::path buildFolderOf(const std::string &root) const;
  /// What Ninja builds before it runs the test's suite, but for unit tests and other suites' runs.
  /// Empty where no target runs the suite.
  const Strings &dependenciesOf(const std::string &test);

private:
  /// The output of the command that runs the suite and least besides, or "".
  std::string commandRunning(const std::string &root) const;

  const BuildSite &site;
  const Rules &rules;
  /// By the suite's root.
  std::map<std::string, Strings> dependencies;
};

/// Visits the folders of a build but for CMake's own. `visit` returns whether to go deeper.
void forEachFolder(const fs::path &root, const std::function<bool(const fs::path &)> &visit);

} // namespace culprit
