#pragma once

#include "git/Repository.h"
#include "log/LogReader.h"
#include "model/SweptBuild.h"

namespace culprit {

/// Where a sweep learns what is known already, and puts what it reads. Several threads may call it.
class SweepRecord {
public:
  virtual ~SweepRecord() = default;

  virtual std::vector<SweptBuilder> buildersOf(const std::string &source) = 0;
  /// The keys of the builder's last `most` recorded builds.
  virtual std::set<std::string> keysOf(const SweptBuilder &builder, int most) = 0;
  virtual std::vector<RecordedFile> filesOf(const SweptBuilder &builder) = 0;
  /// The build that was recorded under `key` is now known by this file.
  virtual void moveFile(const SweptBuilder &builder, const std::string &key,
                        const RecordedFile &file) = 0;
  virtual WatchedTests watchedBy(const SweptBuilder &builder) = 0;
  /// Builds before this time are no longer kept.
  virtual std::int64_t keepsSince() = 0;
  virtual void save(const SweptBuilder &builder) = 0;
  virtual void record(const SweptBuilder &builder, const SweptBuild &build) = 0;
  virtual void leaveOut(const std::string &what, const std::string &why) = 0;
};

/// Infrastructure where nothing else failed.
inline BuildColour colourOf(const std::vector<Failure> &failures) {
  if (failures.empty())
    return BuildColour::Green;
  return std::ranges::all_of(failures, [](auto &one) { return one.kind == FailureKind::Infra; })
             ? BuildColour::Infrastructure
             : BuildColour::Red;
}

struct SweepOptions {
  /// Builders by name, with wildcards, or by tag. With neither, all of them.
  Strings builders;
  Strings tags;
  /// How many builds to read of a builder that has none on record.
  int lookBack = 10;
  int requests = 4;
};

/// Records the logs and artifacts below a folder, or one such file. docs/nightly.md says how they
/// become builders and builds. Throws Error where the path does not exist.
void sweepLogs(const fs::path &path, const Rules &rules, const std::optional<Repository> &checkout,
               SweepRecord &record);

/// Records a log that was fetched from `url` as the one build of a builder of its own.
void recordFetchedLog(const std::string &url, const ParsedLog &log, const Rules &rules,
                      SweepRecord &record);

} // namespace culprit
