#pragma once

#include "culprit/support/ByteSource.h"
#include "sys/Files.h"
#include "sys/Http.h"
#include "text/Json.h"

#include <atomic>

namespace culprit {

struct BuildbotUrl {
  /// Ends in '/'.
  std::string base;
  /// An id or a name.
  std::string builder;
  /// 0 for a builder's page.
  int build = 0;
  std::optional<int> step;
};

/// Empty for a URL that is no Buildbot page or API address.
std::optional<BuildbotUrl> parseBuildbotUrl(std::string_view url);

/// The master's own URL, ending in '/', from that of any of its pages.
std::string baseOfMaster(const std::string &url);

/// Buildbot's result codes.
enum BuildResult : std::int8_t {
  Running = -1,
  Success,
  Warnings,
  Failed,
  Skipped,
  Exception,
  Retry,
  Cancelled
};

struct BotBuilder {
  int id = 0;
  std::string name;
  Strings tags;
  bool retired = false;
};

struct BotBuild {
  int builder = 0;
  int number = 0;
  BuildResult result = Running;
  std::string builderName;
  std::string worker;
  /// The commit asked for, and whatever the last Git step checked out, in any repository.
  std::string revision;
  std::string gotRevision;
  std::int64_t startedAt = 0;
  std::int64_t completedAt = 0;

  bool isGreen() const { return result == Success || result == Warnings; }
};

struct BotStep {
  int number = 0;
  std::string name;
  BuildResult result = Running;

  bool failed() const { return result == Failed || result == Exception; }
};

/// One master's REST API. What belongs to a finished build is kept on disk.
class Buildbot {
public:
  Buildbot(std::string base, const fs::path &workDirectory);

  /// Without any user or password.
  const std::string &base() const { return root; }
  std::string pageOf(const BotBuild &build) const;

  std::vector<BotBuilder> builders();
  BotBuilder builder(const std::string &idOrName);
  BotBuild build(int builder, int number);
  /// Finished builds, newest first. `filter` is more of a query, such as "number__lt=7".
  std::vector<BotBuild> builds(int builder, const std::string &filter, int limit);
  std::vector<BotStep> steps(const BotBuild &build);
  /// The step's output as plain text, with split lines rejoined. Throws Error where it was purged.
  std::vector<ByteSource> logs(const BotBuild &build, const BotStep &step);

  /// Removes the build's downloaded logs.
  void dropLogs(const BotBuild &build) const;

  /// Null for a 404. With a `file`, the reply is kept there: for good, or (unless `lasting`) only
  /// for when the master cannot be reached.
  Json get(const std::string &path, const fs::path &file = {}, bool lasting = false);

  /// Does nothing unless the environment has a login. Throws Error where the master refuses it.
  void logIn();
  /// Calls a method of the control API, and returns its result.
  Json control(const std::string &path, const char *method, const Json &parameters);

private:
  fs::path folderOf(const BotBuild &build) const;
  void download(const Json &log, const fs::path &file);

  /// As the user typed it, perhaps with a password. Only requests may use it.
  std::string address;
  std::string root;
  fs::path cache;
  /// The header that proves the login.
  std::string session;
  std::atomic<bool> offline = false;
};

} // namespace culprit
