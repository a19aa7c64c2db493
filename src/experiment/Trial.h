#pragma once

#include "build/Check.h"
#include "git/Patch.h"

#include <nlohmann/json_fwd.hpp>

namespace culprit {

/// A commit, with changes to what is built from it.
struct SourceState {
  std::string commit;
  /// Commits whose code is undone on top of it, oldest first.
  Strings reverted;
  /// The files as they are after that.
  Overlay patched;
};

/// Empty where the reverts conflict.
std::optional<SourceState> withReverts(const Repository &repository, const std::string &commit,
                                       const Strings &reverted);

/// The same for picking the code of `picked`, oldest first.
std::optional<SourceState> withPicks(const Repository &repository, const std::string &commit,
                                     const Strings &picked);

/// One thing to try: what to build, how, and what to run.
struct Trial {
  SourceState source;
  /// CMake settings on top of those that every trial has.
  Strings settings;
  /// Settings of every other trial's that this one goes without.
  Strings withoutSettings;
  /// Built for this machine, where the others are built for another.
  bool native = false;
  /// A folder of installed tools, which takes the place of a build.
  std::string toolchain;

  Check check;
  /// Files of the test to use instead of the commit's. They never cause a build.
  Overlay testFiles;
  /// The commit that `testFiles` were read from, if they come from one.
  std::string testCommit;
  /// The trial whose Output/ this one starts from, instead of a clean one.
  std::shared_ptr<const Trial> after;
  /// Asks for all that the test prints and leaves.
  bool capture = false;

  /// For people: what sets it apart from a plain run of the commit.
  std::string experiment;

  std::string label() const;
  /// Tells the trials of one bisection apart.
  std::string identity() const;
  bool isPlain() const {
    return source.reverted.empty() && source.patched.empty() && settings.empty() &&
           testFiles.empty() && !after && !capture;
  }
  /// Takes these files of the test from another commit.
  void useTestOf(const Repository &repository, const std::string &commit, const Strings &paths);
};

/// Names commits and files, and holds no text of theirs: whoever receives it runs nothing that its
/// own repository does not have.
nlohmann::ordered_json toJson(const Trial &trial);
/// Throws Error for a trial that names anything but `tip` and its ancestors, or a setting that the
/// rules do not allow.
Trial trialFromJson(const nlohmann::ordered_json &json, const Tree &tip, const Rules &rules);

} // namespace culprit
