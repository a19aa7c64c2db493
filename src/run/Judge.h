#pragma once

#include "run/Lit.h"

namespace culprit {

/// Builds and tests whatever is checked out at one site.
class Judge {
public:
  Judge(BuildSite site, Recipe recipe, const Rules &rules);
  Judge(const Judge &) = delete;
  Judge &operator=(const Judge &) = delete;

  /// Gets the checkout ready for `check`. Passed means that `run` may follow; for a check that
  /// only builds, the result is the answer. `commit` is checked out; `base` is the commit of
  /// the history that it was made from.
  RunResult prepare(const Check &check, const Repository &repository, const std::string &commit,
                    const std::string &base);
  /// Starts from a clean Output/, into which `seed`'s files are copied if it is given.
  LitRun run(const Check &check, bool dumpInputs = false, const fs::path &seed = {});
  /// The folder in which lit keeps the test's temporary files.
  fs::path outputDirectory(const Check &check) const;

  /// Every target that `prepare` has built.
  const Strings &builtTargets() const { return built; }
  bool didWork() const { return builder.didWork(); }

  BuildSite site;

private:
  Strings targetsOf(const Check &check) const;
  /// The nearest folder above the test that has a lit configuration.
  std::string suiteRootOf(const std::string &test) const;
  /// The test's path as lit wants it: below the build's own configuration, where there is one.
  fs::path pathForLit(const std::string &test) const;
  void clearOutput(const Check &check) const;
  LitRun runUnitTest(const Check &check);

  Recipe recipe;
  const Rules &rules;
  Builder builder;
  std::optional<RunResult> configured;
  Strings built;
  /// The bin folder that --prebuilt supplied.
  fs::path tools;
};

} // namespace culprit
