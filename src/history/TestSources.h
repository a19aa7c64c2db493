#pragma once

#include "model/SweptBuild.h"
#include "run/Check.h"
#include "triage/Context.h"

#include <map>

namespace culprit {

/// Reads in the checkout whether a test was disabled, which most logs do not say.
class TestSources {
public:
  struct Change {
    /// Why the checkout cannot tell, or "".
    std::string gap;
    bool renamed = false;
    /// Whether it runs depends on the machine or its configuration.
    bool isConditional = false;
    /// Such as "the test was deleted", or "".
    std::string disabled;
    /// The same for a mark that may or may not hold on this builder.
    std::string marked;
    /// Of its file, at the later revision.
    std::string path;
  };

  explicit TestSources(const Context &context) : context(context) {}

  /// What became of a test between the revision at which it failed and a later one.
  Change changeOf(const std::string &test, const SweptBuilder &builder, const std::string &failed,
                  const std::string &later);
  /// Whether a file other than `path` lost a mark between two revisions that the checkout has.
  bool enablesOtherTests(const std::string &path, const std::string &failed,
                         const std::string &later);
  /// The most tests that can have gone between two revisions that `changeOf` found no gap in.
  int mostRemoved(const std::string &failed, const std::string &later);

private:
  /// Where Google Test's macro defines a case. `path` is "" if nowhere.
  struct Case {
    std::string path;
    /// The #if lines that it stands in.
    Strings conditions;
    size_t skips = 0;
  };

  Change ofLitTest(const std::string &path, const SweptBuilder &builder, const std::string &failed,
                   const std::string &later);
  Change ofUnitTest(const std::string &test, const Check &check, const std::string &failed,
                    const std::string &later);
  Case caseOf(const std::string &commit, const std::string &folder, const std::string &test);
  /// The commit's full id, or "" where the checkout lacks it.
  const std::string &idOf(const std::string &revision);

  const Context &context;
  // Each of these saves running git once for every build.
  std::map<std::string, std::string> ids;
  std::map<std::string, std::string> newNames;
  std::map<std::string, Case> cases;
  std::map<std::string, int> removed;
};

} // namespace culprit
