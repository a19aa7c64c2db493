#include "sys/Session.h"

#include "sys/Interrupt.h"
#include "text/Text.h"

#include <csignal>
#include <functional>
#include <set>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace culprit {
namespace {

struct ProcessStatus {
  int id = 0;
  int parent = 0;
  int session = 0;
  /// In clock ticks since the machine started.
  std::int64_t startedAt = 0;
  bool ended = true;
};

ProcessStatus statusOf(int id) {
  const std::string status = readFile("/proc/" + std::to_string(id) + "/stat").value_or("");
  // After "pid (name)": state, parent, group, session, and as the twentieth the start.
  const Strings fields = split(status.substr(status.rfind(')') + 1), " ");
  if (fields.size() < 20)
    return {};
  return {id, static_cast<int>(toNumber(fields[1])), static_cast<int>(toNumber(fields[3])),
          toNumber(fields[19]), fields[0] == "Z"};
}

std::vector<ProcessStatus> allProcesses() {
  std::vector<ProcessStatus> processes;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error))
    if (const auto id = static_cast<int>(toNumber(entry->path().filename().string())); id > 0)
      processes.push_back(statusOf(id));
  return processes;
}

using Belongs = std::function<bool(const ProcessStatus &)>;

bool worksBelow(int process, const fs::path &directory) {
  std::error_code error;
  const fs::path current = fs::read_symlink("/proc/" + std::to_string(process) + "/cwd", error);
  return isUnder(current.string(), directory.string());
}

/// The members of `sessions`, and the orphans. Sessions that they started are added to `sessions`.
std::set<int> membersOf(std::set<int> &sessions, const fs::path &directory,
                        const Belongs &isOrphan) {
  const auto processes = allProcesses();
  std::set<int> members;
  for (size_t before = SIZE_MAX; before != members.size();) {
    before = members.size();
    for (const ProcessStatus &process : processes) {
      if (process.ended) {
        if (isOrphan(process))
          waitpid(process.id, nullptr, WNOHANG);
      } else if ((sessions.contains(process.session) && worksBelow(process.id, directory)) ||
                 members.contains(process.parent) || isOrphan(process)) {
        members.insert(process.id);
        sessions.insert(process.session);
      }
    }
  }
  return members;
}

void endSession(int id, const fs::path &directory, const Belongs &isOrphan) {
  // SIGTERM first lets Ninja remove half-written outputs.
  constexpr double graceSeconds = 2;
  constexpr double giveUpSeconds = 10;
  std::set<int> sessions = {id};
  std::set<int> asked;
  for (const auto start = Clock::now(); secondsSince(start) < giveUpSeconds;) {
    const std::set<int> members = membersOf(sessions, directory, isOrphan);
    if (members.empty())
      return;
    for (const int member : members) {
      if (secondsSince(start) > graceSeconds)
        kill(member, SIGKILL);
      else if (asked.insert(member).second)
        kill(member, SIGTERM);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

} // namespace

Session::Session(fs::path record) : record(std::move(record)) {
  // A process whose parent has gone now becomes this one's child, and so can be found.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void Session::begin(int leader) {
  id = leader;
  startedAt = statusOf(leader).startedAt;
  if (!record.empty())
    writeFile(record, std::to_string(id));
}

Session::~Session() {
  if (id != 0)
    endSession(id, {}, [&](const ProcessStatus &process) {
      return process.parent == getpid() && process.id != id && process.session != getsid(0) &&
             process.startedAt >= startedAt;
    });
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  std::error_code ignored;
  fs::remove(record, ignored);
}

void endLeftovers(const fs::path &record, const fs::path &directory) {
  if (const auto id = static_cast<int>(toNumber(readFile(record).value_or(""))); id > 1)
    endSession(id, fs::canonical(directory), [](const ProcessStatus &) { return false; });
  fs::remove(record);
}

} // namespace culprit
