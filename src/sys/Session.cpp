#include "sys/Session.h"

#include "sys/Interrupt.h"
#include "text/Text.h"

#include <csignal>
#include <set>
#include <thread>

namespace culprit {
namespace {

struct LiveProcess {
  int id;
  int parent;
  int session;
};

std::vector<LiveProcess> liveProcesses() {
  std::vector<LiveProcess> processes;
  std::error_code error;
  for (fs::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    const auto id = static_cast<int>(toNumber(entry->path().filename().string()));
    const std::string status = id > 0 ? readFile(entry->path() / "stat").value_or("") : "";
    // After "pid (name)": state, parent, group, session.
    const Strings fields = split(status.substr(status.rfind(')') + 1), " ");
    if (fields.size() > 3 && fields[0] != "Z")
      processes.push_back(
          {id, static_cast<int>(toNumber(fields[1])), static_cast<int>(toNumber(fields[3]))});
  }
  return processes;
}

bool worksBelow(int process, const fs::path &directory) {
  std::error_code error;
  const fs::path current = fs::read_symlink("/proc/" + std::to_string(process) + "/cwd", error);
  return isUnder(current.string(), directory.string());
}

/// The members of `sessions`. Sessions that those members started are added to it.
std::set<int> membersOf(std::set<int> &sessions, const fs::path &directory) {
  const auto processes = liveProcesses();
  std::set<int> members;
  for (size_t before = SIZE_MAX; before != members.size();) {
    before = members.size();
    for (const LiveProcess &process : processes) {
      if ((sessions.contains(process.session) && worksBelow(process.id, directory)) ||
          members.contains(process.parent)) {
        members.insert(process.id);
        sessions.insert(process.session);
      }
    }
  }
  return members;
}

void endSession(int id, const fs::path &directory) {
  // SIGTERM first lets Ninja remove half-written outputs.
  constexpr double graceSeconds = 2;
  constexpr double giveUpSeconds = 10;
  std::set<int> sessions = {id};
  std::set<int> asked;
  for (const auto start = Clock::now(); secondsSince(start) < giveUpSeconds;) {
    const std::set<int> members = membersOf(sessions, directory);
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

Session::Session(int id, fs::path record) : id(id), record(std::move(record)) {
  if (!this->record.empty())
    writeFile(this->record, std::to_string(id));
}

Session::~Session() {
  endSession(id, {});
  std::error_code ignored;
  fs::remove(record, ignored);
}

void endLeftovers(const fs::path &record, const fs::path &directory) {
  if (const auto id = static_cast<int>(toNumber(readFile(record).value_or(""))); id > 1)
    endSession(id, fs::canonical(directory));
  fs::remove(record);
}

} // namespace culprit
