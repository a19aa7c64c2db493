#include "ci/LogSweep.h"

#include "ci/BotConfiguration.h"
#include "ci/BuildbotReport.h"
#include "culprit/support/Error.h"
#include "sys/Interrupt.h"
#include "sys/Progress.h"

#include <fmt/core.h>

namespace culprit {
namespace {

struct LogFile {
  fs::file_time_type written;
  /// Relative to the folder.
  std::string name;
  fs::path path;

  auto operator<=>(const LogFile &) const = default;

  std::string key() const {
    return digest({name, std::to_string(fs::file_size(path)),
                   std::to_string(written.time_since_epoch().count())});
  }
};

/// Oldest first.
std::vector<LogFile> logsBelow(const fs::path &root) {
  if (!fs::is_directory(root))
    return {{fs::last_write_time(root), root.filename(), root}};
  std::vector<LogFile> files;
  fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied);
  for (; entry != fs::recursive_directory_iterator(); ++entry) {
    if (entry->path().filename().string().starts_with('.'))
      entry.disable_recursion_pending();
    else if (entry->is_regular_file())
      files.push_back({entry->last_write_time(), entry->path().lexically_relative(root), *entry});
  }
  std::ranges::sort(files);
  return files;
}

void recordLog(SweptBuilder builder, SweptBuild build, const ParsedLog &log, const Rules &rules,
               SweepRecord &record) {
  builder.premerge |= log.origin.premerge;
  builder.configuration = wholeConfigurationOf(log, rules);
  build.summary.colour = colourOf(log.failures);
  build.summary.url = log.origin.url;
  build.startedAt = build.summary.finishedAt;
  build.failures = log.failures;
  // An excerpt says nothing of the tests that it leaves out.
  if (!log.cut && log.origin.url.empty())
    build.reach = reachOf({}, log);
  record.save(builder);
  record.record(builder, build);
}

void recordFile(const std::string &source, const LogFile &file, const Rules &rules,
                SweepRecord &record) {
  static const Regex revision(R"((?:^|[^0-9A-Za-z])([0-9a-f]{40})(?:$|[^0-9A-Za-z]))");
  LogReader reader(rules);
  reader.read(bytesOfFile(file.path));
  const ParsedLog log = reader.finish();
  if (!log.recognised)
    throw Error("the file has no output of lit, a build or a CI system");
  const bool premerge = log.origin.premerge || extension(file.name) == ".zip";
  std::string builder =
      log.origin.builder.empty() ? std::string(dirName(file.name)) : log.origin.builder;
  if (premerge || builder.empty())
    builder = file.name;
  const auto written = std::chrono::file_clock::to_sys(file.written).time_since_epoch();
  const BuildSummary summary = {
      .revision = log.origin.bad.empty() ? revision.search(file.name).str(1) : log.origin.bad,
      .finishedAt = std::chrono::duration_cast<std::chrono::seconds>(written).count()};
  recordLog({.source = source, .name = builder, .premerge = premerge}, {file.key(), summary}, log,
            rules, record);
}

} // namespace

void sweepLogs(const fs::path &path, const Rules &rules, SweepRecord &record) {
  if (!fs::exists(path))
    throw Error(fmt::format("--logs {} does not exist; give a folder, a file or a GitHub URL",
                            path.string()));
  const std::string source = fs::canonical(path);
  const std::vector<LogFile> files = logsBelow(source);
  std::set<std::string> unread;
  for (const LogFile &file : files)
    unread.insert(file.key());
  for (SweptBuilder &builder : record.buildersOf(source)) {
    builder.retired = true;
    for (const std::string &key : record.keysOf(builder, INT_MAX))
      builder.retired &= unread.erase(key) == 0;
    record.save(builder);
  }
  for (const LogFile &file : files) {
    if (!unread.contains(file.key()))
      continue;
    checkInterrupt();
    showStatus("reading " + file.name);
    try {
      recordFile(source, file, rules, record);
    } catch (const MachineTrouble &) {
      throw;
    } catch (const Error &error) {
      record.leaveOut(file.name, error.what());
    }
  }
}

void recordFetchedLog(const std::string &url, const ParsedLog &log, const Rules &rules,
                      SweepRecord &record) {
  Strings identity = {log.origin.url, log.origin.head};
  for (const Failure &failure : log.failures)
    identity.push_back(failure.signature.str());
  recordLog({.source = url, .name = url},
            {digest(identity), {.revision = log.origin.bad, .finishedAt = std::time(nullptr)}}, log,
            rules, record);
}

} // namespace culprit
