#pragma once

#include "build/Manifest.h"
#include "build/Ninja.h"
#include "build/UserBuild.h"

namespace culprit {

/// What Ninja's own records prove about the outputs in a user's build folder. Ninja may repair the
/// logs that it opens, so it is only ever shown copies of them.
class UserOutputs {
public:
  UserOutputs(const UserBuild &user, const fs::path &scratch);

  /// A file that some command read.
  struct Input {
    /// As the manifest spells it.
    std::string name;
    /// In nanoseconds; 0 for a file that is missing.
    std::int64_t modified = 0;
    /// Later than `modified` where the file was put there with an older time, as `mv` does.
    std::int64_t replaced = 0;
    /// Of a source file or a generated one.
    std::string digest;
  };
  struct Record {
    const Edge *edge = nullptr;
    std::vector<const Input *> inputs;
  };

  /// Null unless the output was made by its present command from its inputs as they are now.
  const Record *recordOf(const std::string &output);
  /// How long its command last took, or 0.
  double secondsOf(const std::string &output) const;

  /// Any output that is newer than this file has been rewritten since the records were read.
  const fs::path marker;
  const Manifest manifest;
  std::optional<Dependencies> dependencies;

private:
  struct Logged {
    std::int64_t time = 0;
    std::int64_t duration = 0;
  };

  void readLog(const fs::path &scratch);
  void dropChangedCommands(const fs::path &scratch);
  void readDependencies(const fs::path &scratch);
  const Input &inputNamed(const std::string &name);
  /// Those that the manifest names, through phony targets.
  void addDeclared(const Edge &edge, Record &record);
  std::optional<Record> check(const std::string &output);

  fs::path checkout;
  std::unordered_map<std::string, Logged> logged;
  std::unordered_map<size_t, const Input *> inputsByNumber;
  std::unordered_map<std::string, Input> inputs;
  std::unordered_map<std::string, std::optional<Record>> records;
};

/// In nanoseconds; 0 for a file that is missing.
std::int64_t modificationTime(const fs::path &path);

} // namespace culprit
