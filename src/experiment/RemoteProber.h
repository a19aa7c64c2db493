#pragma once

#include "ci/ForcedBuilds.h"
#include "culprit/model/Origin.h"
#include "experiment/Journal.h"

namespace culprit {

/// Leads each line on which `culprit probe --runs` prints one run.
constexpr std::string_view runLinePrefix = "culprit-run-v1: ";

/// Runs `culprit probe` on a Buildbot's workers, and journals what they say.
class RemoteProber {
public:
  /// `home` holds the journal. With `fresh`, what earlier runs recorded is replaced.
  RemoteProber(const std::string &url, const fs::path &workDirectory, const fs::path &home,
               double timeoutSeconds, bool fresh);
  /// Cancels the builds that are still under way.
  ~RemoteProber();
  RemoteProber(const RemoteProber &) = delete;
  RemoteProber &operator=(const RemoteProber &) = delete;

  struct Errand {
    std::string commit;
    /// What to look for, as a JSON report.
    std::string report;

    auto operator<=>(const Errand &) const = default;
  };

  /// Waits until there is at least one.
  size_t workers();
  /// Each call adds runs to those that are known.
  void start(const Errand &errand);
  void cancel(const Errand &errand);
  void cancelAll();
  /// Waits for one of the started errands to end.
  Errand next();

  const std::vector<RunResult> &runsOf(const Errand &errand);
  /// The last build that ran it.
  std::string pageOf(const Errand &errand) const;
  void forget(const Errand &errand);
  int builds() const { return finished; }

private:
  struct Pending {
    std::int64_t request = 0;
    int attempts = 0;
  };

  std::string keyOf(const Errand &errand) const;
  bool collect(const Errand &errand, Pending &pending);

  ForcedBuilds builder;
  FileLock lock;
  Journal journal;
  double timeoutSeconds;
  bool fresh;
  std::set<Errand> refreshed;
  std::map<Errand, Pending> underWay;
  int finished = 0;
};

} // namespace culprit
