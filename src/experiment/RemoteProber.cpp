#include "experiment/RemoteProber.h"

#include "sys/Interrupt.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/core.h>

namespace culprit {
namespace {

fs::path lockedJournal(const FileLock &lock, const fs::path &home) {
  lock.acquire(home);
  return home / "remote-journal.jsonl";
}

/// Asks often at first, and more and more rarely while a long build runs.
void pauseSince(Clock::time_point start) {
  sleepInterruptibly(std::clamp(secondsSince(start) / 20, 0.5, 15.0));
}

} // namespace

RemoteProber::RemoteProber(const std::string &url, const fs::path &workDirectory,
                           const fs::path &home, double timeoutSeconds, bool fresh)
    : builder(url, workDirectory), lock(home / "remote.lock"), journal(lockedJournal(lock, home)),
      timeoutSeconds(timeoutSeconds), fresh(fresh) {}

RemoteProber::~RemoteProber() { cancelAll(); }

std::string RemoteProber::keyOf(const Errand &errand) const {
  return digest({builder.identity(), errand.commit, errand.report});
}

size_t RemoteProber::workers() {
  constexpr double patience = 600;
  for (const auto start = Clock::now(); secondsSince(start) < std::min(patience, timeoutSeconds);
       pauseSince(start)) {
    if (const size_t connected = builder.workers(); connected > 0)
      return connected;
    showStatus("waiting for a worker to connect");
  }
  throw MachineTrouble("the builder has no connected worker; start one and run the command again");
}

void RemoteProber::start(const Errand &errand) {
  underWay[errand] = {builder.force(errand.commit, errand.report), 1};
}

void RemoteProber::cancel(const Errand &errand) {
  const auto pending = underWay.extract(errand);
  if (pending.empty())
    return;
  const InterruptShield shield;
  try {
    builder.cancel(pending.mapped().request);
  } catch (const std::exception &error) {
    announce(fmt::format("the build of {} goes on: {}", shortId(errand.commit), error.what()));
  }
}

void RemoteProber::cancelAll() {
  while (!underWay.empty())
    cancel(Errand(underWay.begin()->first));
}

/// A build that ends with no run says nothing of its commit, so it is forced again.
bool RemoteProber::collect(const Errand &errand, Pending &pending) {
  constexpr int mostAttempts = 3;
  const auto build = builder.poll(pending.request);
  if (!build)
    return false;
  std::vector<RunResult> runs;
  std::string complaint = "it did not get as far as a result";
  for (std::string_view line : splitLines(build->output)) {
    if (consumePrefix(line, "culprit: error: "))
      complaint = line;
    else if (consumePrefix(line, runLinePrefix))
      if (const Json run = Json::parse(line, nullptr, false); run.is_object())
        runs.push_back(runFromJson(run));
  }
  for (const RunResult &run : runs)
    journal.addRun(keyOf(errand), run);
  if (!runs.empty()) {
    journal.addNote(keyOf(errand), build->page);
    return true;
  }
  if (pending.attempts == mostAttempts)
    throw MachineTrouble(fmt::format("{} could not be probed ({}); see {}", shortId(errand.commit),
                                     complaint, build->page));
  announce(fmt::format("{}: {}; trying again", build->page, complaint));
  pending = {builder.force(errand.commit, errand.report), pending.attempts + 1};
  return false;
}

RemoteProber::Errand RemoteProber::next() {
  for (const auto start = Clock::now(); secondsSince(start) < timeoutSeconds; pauseSince(start)) {
    for (auto &[errand, pending] : underWay) {
      if (collect(errand, pending)) {
        ++finished;
        Errand done = errand;
        underWay.erase(done);
        return done;
      }
    }
    showStatus(fmt::format("waiting for {} ({})", countOf(underWay.size(), "remote build"),
                           formatDuration(secondsSince(start))));
  }
  throw MachineTrouble("no remote build ended within --build-timeout; check the workers");
}

const std::vector<RunResult> &RemoteProber::runsOf(const Errand &errand) {
  if (refreshed.insert(errand).second && fresh)
    forget(errand);
  return journal.runsOf(keyOf(errand));
}

std::string RemoteProber::pageOf(const Errand &errand) const {
  return journal.note(keyOf(errand)).value_or("");
}

void RemoteProber::forget(const Errand &errand) { journal.forget(keyOf(errand)); }

} // namespace culprit
