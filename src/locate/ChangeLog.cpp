#include "locate/ChangeLog.h"

#include "culprit/support/Error.h"
#include "locate/Tree.h"

#include <chrono>
#include <cmath>

namespace culprit {
namespace {

constexpr size_t deepestHistory = 30000;
/// Ends each line of the cache, so that one which was cut short is not believed.
constexpr std::string_view endOfRecord = "\t.";

/// "COMMIT PARENT...", then a path on each line, as one line: the commit, its first parent and the
/// paths that matter, between tabs.
std::string recordOf(std::string_view logged) {
  constexpr size_t mostFiles = 80;
  const Strings lines = split(logged, "\n");
  const Strings ids = lines.empty() ? Strings() : split(lines[0], " ");
  if (ids.size() < 2)
    return "";
  std::string record = ids[0] + "\t" + ids[1];
  for (size_t index = 1; index < lines.size() && lines.size() <= mostFiles + 1; ++index)
    if (isInTestFolder(lines[index]) || isSourceFile(lines[index]))
      record += "\t" + lines[index];
  return record.append(endOfRecord) + "\n";
}

} // namespace

double ChangeLog::Commit::tie() const {
  return std::pow(sources.size(), -0.7) * std::pow(tests.size(), -0.3);
}

ChangeLog::ChangeLog(Repository repository, const fs::path &cache)
    : repository(std::move(repository)) {
  if (cache.empty())
    return;
  file = cache / ("v1-changes-" + digest({this->repository.commonDirectory()}));
  addRecords(readFile(file).value_or(""));
  // The file only grows, so it is begun again once most of it is too old to be used.
  if (std::error_code ignored; commits.size() > 3 * deepestHistory)
    fs::remove(file, ignored);
}

const std::vector<const ChangeLog::Commit *> &ChangeLog::upTo(const std::string &id,
                                                              double seconds) {
  if (id == tip)
    return line;
  const std::string formerTip = std::exchange(tip, id);
  const std::vector<const Commit *> former = std::exchange(line, {});
  const auto start = std::chrono::steady_clock::now();
  // Usually only the newest few commits are unknown, so git is asked for more each time.
  size_t batch = 64;
  for (std::string next = id; line.size() < deepestHistory;) {
    if (next == formerTip && !former.empty()) {
      line.insert(line.end(), former.begin(), former.end());
      line.resize(std::min(line.size(), deepestHistory));
      break;
    }
    if (const auto known = commits.find(next); known != commits.end()) {
      line.push_back(&known->second);
      next = known->second.parent;
      continue;
    }
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    if (spent.count() >= seconds ||
        !readFromGit(next, std::min(batch, deepestHistory - line.size()), seconds - spent.count()))
      break;
    batch = std::min(batch * 8, deepestHistory);
  }
  return line;
}

bool ChangeLog::readFromGit(const std::string &id, size_t count, double seconds) {
  // The first commit, or the oldest of a shallow clone, would list every file.
  Strings logged =
      split(repository.gitWithin(seconds, {"-c", "log.showRoot=false", "log", "--first-parent",
                                           "--name-only", "--no-renames", "--format=%x01%H %P",
                                           "--max-count=" + std::to_string(count + 1), id, "--"}),
            "\x01");
  if (logged.empty())
    return false;
  logged.pop_back(); // time may have run out in the middle of it
  std::string records;
  for (const std::string &commit : logged)
    if (!commits.contains(commit.substr(0, commit.find(' '))))
      records += recordOf(commit);
  addRecords(records);
  try {
    if (!file.empty() && !records.empty())
      appendDurably(file, "\n" + records);
  } catch (const Error &) {
    file.clear(); // the cache only saves time
  }
  return commits.contains(id);
}

void ChangeLog::addRecords(std::string_view records) {
  for (std::string_view record : splitLines(records)) {
    const Strings fields = consumeSuffix(record, endOfRecord) ? split(record, "\t") : Strings();
    if (fields.size() < 2)
      continue;
    Commit commit = {fields[1]};
    for (size_t index = 2; index < fields.size(); ++index)
      (isInTestFolder(fields[index]) ? commit.tests : commit.sources)
          .push_back(idOf(fields[index]));
    commits.emplace(fields[0], std::move(commit));
  }
}

ChangeLog::PathId ChangeLog::idOf(std::string_view path) {
  const auto [known, isNew] = ids.try_emplace(std::string(path), names.size());
  if (isNew)
    names.emplace_back(path);
  return known->second;
}

} // namespace culprit
