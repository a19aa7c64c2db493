#pragma once

#include "model/SweptBuild.h"
#include "triage/Context.h"

#include <map>

namespace culprit {

/// Reads in the checkout whether a test was disabled, which most logs do not say.
class TestSources {
public:
  struct Change {
    /// The checkout has both revisions, and the test at the first.
    bool known = false;
    bool renamed = false;
    /// Such as "the test was deleted", or "".
    std::string disabled;
    /// The same for a mark that may or may not hold on this builder.
    std::string marked;
    /// Of a lit test, at the later revision.
    std::string path;
  };

  explicit TestSources(const Context &context) : context(context) {}

  /// What became of a test between the revision at which it failed and a later one.
  Change changeOf(const std::string &test, const SweptBuilder &builder, const std::string &failed,
                  const std::string &later);
  /// Whether a file other than `path` lost a mark between two revisions that the checkout has.
  bool enablesOtherTests(const std::string &path, const std::string &failed,
                         const std::string &later);

private:
  Change ofLitTest(const std::string &path, const SweptBuilder &builder, const std::string &failed,
                   const std::string &later);
  bool hasCase(const std::string &commit, const std::string &folder, const std::string &name);
  /// The commit's full id, or "" where the checkout lacks it.
  const std::string &idOf(const std::string &revision);

  const Context &context;
  // Each of these saves running git once for every build.
  std::map<std::string, std::string> ids;
  std::map<std::string, std::string> newNames;
  std::map<std::string, bool> cases;
};

} // namespace culprit
