#include "ci/SweepRecord.h"

#include "ci/BotConfiguration.h"
#include "ci/BuildbotReport.h"
#include "ci/LogOrder.h"
#include "sys/Interrupt.h"
#include "sys/Progress.h"

#include <fmt/format.h>

#include <ctime>

namespace culprit {
namespace {

using Checkout = std::optional<Repository>;

struct LogFile {
  fs::file_time_type written;
  /// Relative to the folder.
  std::string name;
  fs::path path;

  std::string key() const { return keyAs(name); }
  /// The key that it had if it was once called that.
  std::string keyAs(const std::string &former) const {
    return digest({former, std::to_string(fs::file_size(path)),
                   std::to_string(written.time_since_epoch().count())});
  }
  std::string content() const {
    // How a file is cut into chunks depends only on its size.
    std::string sum;
    const ByteSource source = bytesOfFile(path);
    for (std::string_view chunk = source(); !chunk.empty(); chunk = source())
      sum = digest({sum, std::string(chunk)});
    return sum;
  }
  std::int64_t seconds() const {
    const auto since1970 = std::chrono::file_clock::to_sys(written).time_since_epoch();
    return std::chrono::duration_cast<std::chrono::seconds>(since1970).count();
  }
};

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
  std::ranges::sort(files, {}, &LogFile::name);
  return files;
}

void recordLog(SweptBuilder builder, SweptBuild build, const ParsedLog &log, const Rules &rules,
               SweepRecord &record) {
  builder.premerge |= log.origin.premerge;
  builder.configuration = wholeConfigurationOf(log, rules);
  build.summary.url = log.origin.url;
  build.failures = log.failures;
  build.results = log.progress.results();
  // An excerpt says nothing of the tests that it leaves out.
  if (!build.reach.testsRan && !log.cut && (log.origin.url.empty() || log.failures.empty()))
    build.reach = reachOf({}, log);
  record.save(builder);
  record.record(builder, build);
}

/// A log that ends early without a failure is that of a build that was killed.
BuildColour colourOfLog(const ParsedLog &log) {
  return log.failures.empty() && log.progress.ending() < RunProgress::Ending::Built
             ? BuildColour::Infrastructure
             : colourOf(log.failures);
}

/// A hash in the file's name that git resolves. A long one counts even if it is not fetched yet.
std::string revisionInName(const LogFile &file, const Checkout &checkout) {
  static const Regex hash(R"(^[0-9a-f]{7,64}$)");
  static const Regex word(R"([0-9A-Za-z]+)");
  constexpr size_t whole = 40;
  for (const Match &match : word.searchAll(file.name)) {
    if (!hash.matches(match[0]))
      continue;
    if (const auto id = checkout ? checkout->tryResolve(match.str(0)) : std::nullopt;
        id && id->starts_with(match[0]))
      return *id;
    if (match[0].size() == whole)
      return match.str(0);
  }
  return "";
}

/// The record of the file under another name, or with another time.
auto formerOf(const LogFile &file, std::vector<std::pair<SweptBuilder, RecordedFile>> &missing) {
  const auto renamed = std::ranges::find_if(missing, [&](const auto &one) {
    const std::string &path = one.second.path;
    return dirName(path) == file.path.parent_path() &&
           file.keyAs(joinPath(dirName(file.name), baseName(path))) == one.second.key;
  });
  if (renamed != missing.end())
    return renamed;
  // A file that is written anew for each build may come to hold an earlier build's text again.
  auto last = missing.end();
  for (auto one = missing.begin(); one != missing.end(); ++one)
    if (one->second.path == file.path &&
        (last == missing.end() || one->second.startedAt > last->second.startedAt))
      last = one;
  return last != missing.end() && last->second.content == file.content() ? last : missing.end();
}

/// Follows the recorded builds to their files, which may have been renamed, and returns the files
/// that are yet to be read.
std::vector<LogFile> unreadOf(const std::vector<LogFile> &files, const std::string &source,
                              const Checkout &checkout, SweepRecord &record) {
  std::map<std::string, const LogFile *> unread;
  for (const LogFile &file : files)
    unread[file.key()] = &file;
  std::vector<std::pair<SweptBuilder, RecordedFile>> missing;
  std::set<std::string> present;
  const auto follow = [&](const SweptBuilder &builder, const RecordedFile &known,
                          const LogFile &file) {
    const RecordedFile now = {file.key(), file.path,
                              known.revision.empty() ? revisionInName(file, checkout)
                                                     : known.revision,
                              known.stale, known.content.empty() ? file.content() : known.content};
    if (now.key != known.key || now.path != known.path || now.revision != known.revision ||
        now.content != known.content)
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
    if (const auto former = formerOf(*file, missing); former != missing.end()) {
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

struct PlacedFile {
  LogFile file;
  std::string revision;
  /// Files that nothing puts in order have the same one.
  std::int64_t place = 0;
};

/// Oldest first as far as their names tell, and after all that are on record.
std::vector<PlacedFile> inOrder(const std::vector<LogFile> &files, const Checkout &checkout,
                                std::int64_t place) {
  Strings revisions;
  for (const LogFile &file : files)
    revisions.push_back(revisionInName(file, checkout));
  auto ranks = checkout ? ancestryRanks(*checkout, revisions) : std::map<std::string, size_t>();
  std::map<std::tuple<std::string, int, size_t>, std::vector<size_t>> groups;
  for (size_t index = 0; index < files.size(); ++index) {
    const NamedPlace named(files[index].name);
    groups[{named.sortable, named.rotation, ranks[revisions[index]]}].push_back(index);
  }
  std::vector<PlacedFile> placed;
  for (const auto &[key, indices] : groups) {
    ++place;
    for (const size_t index : indices)
      placed.push_back({files[index], revisions[index], place});
  }
  return placed;
}

std::int64_t lastPlaceIn(const std::string &source, SweepRecord &record) {
  std::int64_t last = std::time(nullptr);
  for (const SweptBuilder &builder : record.buildersOf(source))
    for (const RecordedFile &known : record.filesOf(builder))
      last = std::max(last, known.startedAt);
  return last;
}

/// By folder, since a log's builder is known only once it has been read.
std::map<fs::path, std::set<std::string>> watchedByFolder(const std::string &source,
                                                          SweepRecord &record) {
  std::map<fs::path, std::set<std::string>> watched;
  for (const SweptBuilder &builder : record.buildersOf(source)) {
    std::set<fs::path> folders;
    for (const RecordedFile &known : record.filesOf(builder))
      folders.emplace(dirName(known.path));
    const Strings tests = record.watchedBy(builder).tests;
    for (const fs::path &folder : folders)
      watched[folder].insert(tests.begin(), tests.end());
  }
  return watched;
}

/// `watched` gains the tests that fail in it.
void recordFile(const std::string &source, const PlacedFile &placed, const Rules &rules,
                std::set<std::string> &watched, SweepRecord &record) {
  const LogFile &file = placed.file;
  LogReader reader(rules);
  reader.watch({watched.begin(), watched.end()});
  reader.read(bytesOfFile(file.path));
  const ParsedLog log = reader.finish();
  if (!log.recognised)
    throw Error("the file has no output of lit, a build or a CI system");
  const bool premerge = log.origin.premerge || extension(file.name) == ".zip";
  std::string builder =
      log.origin.builder.empty() ? std::string(dirName(file.name)) : log.origin.builder;
  if (premerge || builder.empty())
    builder = file.name;
  const BuildSummary summary = {.colour = colourOfLog(log),
                                .revision =
                                    log.origin.bad.empty() ? placed.revision : log.origin.bad,
                                .finishedAt = file.seconds(),
                                .log = file.path};
  // Where the order is unknown, a failure counts as the later, so that nothing passes for fixed.
  const int number = log.failures.empty() ? 0 : 1;
  recordLog({.source = source, .name = builder, .premerge = premerge},
            {.key = file.key(),
             .summary = summary,
             .startedAt = placed.place,
             .number = number,
             .content = file.content()},
            log, rules, record);
  for (const Failure &failure : log.failures)
    if (!failure.test.empty())
      watched.insert(failure.test);
}

} // namespace

void sweepLogs(const fs::path &path, const Rules &rules, const Checkout &checkout,
               SweepRecord &record) {
  if (!fs::exists(path))
    throw Error(fmt::format("--logs {} does not exist; give a folder, a file or a GitHub URL",
                            path.string()));
  const std::string source = fs::canonical(path);
  const std::vector<LogFile> unread = unreadOf(logsBelow(source), source, checkout, record);
  auto watched = watchedByFolder(source, record);
  for (const PlacedFile &placed : inOrder(unread, checkout, lastPlaceIn(source, record))) {
    const LogFile &file = placed.file;
    checkInterrupt();
    showStatus("reading " + file.name);
    try {
      recordFile(source, placed, rules, watched[file.path.parent_path()], record);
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
  const std::int64_t now = std::time(nullptr);
  // No log is fetched of a run that GitHub says has passed.
  const bool passed = log.failures.empty() && log.progress.ending() == RunProgress::Ending::Unknown;
  recordLog({.source = url, .name = url},
            {.key = digest(identity),
             .summary = {.colour = passed ? BuildColour::Green : colourOfLog(log),
                         .revision = log.origin.bad,
                         .finishedAt = now},
             .startedAt = now,
             .reach = {.testsRan = passed}},
            log, rules, record);
}

} // namespace culprit
