#include "ci/LogSweep.h"

#include "ci/BotConfiguration.h"
#include "ci/BuildbotReport.h"
#include "culprit/support/Error.h"
#include "sys/Interrupt.h"
#include "sys/Progress.h"

#include <fmt/format.h>

namespace culprit {
namespace {

struct LogFile {
  fs::file_time_type written;
  /// Relative to the folder.
  std::string name;
  fs::path path;

  auto operator<=>(const LogFile &) const = default;

  std::string key() const { return keyAs(name); }
  /// The key that it had if it was once called that.
  std::string keyAs(const std::string &former) const {
    return digest({former, std::to_string(fs::file_size(path)),
                   std::to_string(written.time_since_epoch().count())});
  }
  std::int64_t seconds() const {
    const auto since1970 = std::chrono::file_clock::to_sys(written).time_since_epoch();
    return std::chrono::duration_cast<std::chrono::seconds>(since1970).count();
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

/// A hash in the file's name that git resolves. A long one counts even if it is not fetched yet.
std::string revisionInName(const LogFile &file, const ResolveRevision &resolve) {
  static const Regex hash(R"(^[0-9a-f]{7,64}$)");
  static const Regex word(R"([0-9A-Za-z]+)");
  constexpr size_t whole = 40;
  for (const Match &match : word.searchAll(file.name)) {
    if (!hash.matches(match[0]))
      continue;
    if (const auto id = resolve(match.str(0)); id && id->starts_with(match[0]))
      return *id;
    if (match[0].size() == whole)
      return match.str(0);
  }
  return "";
}

/// Follows the recorded builds to their files, which may have been renamed, and returns the files
/// that are yet to be read.
std::vector<LogFile> unreadOf(const std::vector<LogFile> &files, const std::string &source,
                              const ResolveRevision &resolve, SweepRecord &record) {
  std::map<std::string, const LogFile *> unread;
  for (const LogFile &file : files)
    unread[file.key()] = &file;
  std::vector<std::pair<SweptBuilder, RecordedFile>> missing;
  std::set<std::string> present;
  const auto follow = [&](const SweptBuilder &builder, const RecordedFile &known,
                          const LogFile &file) {
    const RecordedFile now = {file.key(), file.path,
                              known.revision.empty() ? revisionInName(file, resolve)
                                                     : known.revision};
    if (now.path != known.path || now.revision != known.revision)
      record.moveFile(builder, known.key, now);
    present.insert(builder.name);
    if (!known.stale)
      unread.erase(now.key);
  };
  for (const SweptBuilder &builder : record.buildersOf(source))
    for (const RecordedFile &known : record.filesOf(builder))
      if (const auto file = unread.find(known.key); file != unread.end())
        follow(builder, known, *file->second);
      else if (!known.path.empty())
        missing.emplace_back(builder, known);
  for (const auto &[key, file] : std::map(unread)) {
    const auto former = std::ranges::find_if(missing, [&, own = file](const auto &one) {
      const std::string &path = one.second.path;
      return dirName(path) == own->path.parent_path() &&
             own->keyAs(joinPath(dirName(own->name), baseName(path))) == one.second.key;
    });
    if (former != missing.end()) {
      follow(former->first, former->second, *file);
      missing.erase(former);
    }
  }
  for (SweptBuilder &builder : record.buildersOf(source))
    if (builder.retired == present.contains(builder.name)) {
      builder.retired = !builder.retired;
      record.save(builder);
    }
  std::vector<LogFile> wanted;
  std::ranges::copy_if(files, std::back_inserter(wanted),
                       [&, since = record.keepsSince()](auto &file) {
                         return unread.contains(file.key()) && file.seconds() >= since;
                       });
  return wanted;
}

void recordFile(const std::string &source, const LogFile &file, const Rules &rules,
                const ResolveRevision &resolve, SweepRecord &record) {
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
  const BuildSummary summary = {.revision = log.origin.bad.empty() ? revisionInName(file, resolve)
                                                                   : log.origin.bad,
                                .finishedAt = file.seconds(),
                                .log = file.path};
  recordLog({.source = source, .name = builder, .premerge = premerge}, {file.key(), summary}, log,
            rules, record);
}

} // namespace

void sweepLogs(const fs::path &path, const Rules &rules, const ResolveRevision &resolve,
               SweepRecord &record) {
  if (!fs::exists(path))
    throw Error(fmt::format("--logs {} does not exist; give a folder, a file or a GitHub URL",
                            path.string()));
  const std::string source = fs::canonical(path);
  for (const LogFile &file : unreadOf(logsBelow(source), source, resolve, record)) {
    checkInterrupt();
    showStatus("reading " + file.name);
    try {
      recordFile(source, file, rules, resolve, record);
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
