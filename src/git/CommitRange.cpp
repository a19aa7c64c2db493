#include "git/CommitRange.h"

#include "culprit/support/Error.h"
#include "sys/Interrupt.h"
#include "text/Display.h"
#include "text/Regex.h"

#include <fmt/format.h>

#include <set>

namespace culprit {
namespace {

const Regex &revertedIds() {
  static const Regex pattern(R"((?i)\breverts? (?:commit )?([0-9a-f]{7,40})\b)");
  return pattern;
}

/// GitHub's revert button quotes the title without the pull request's number.
std::string titleOf(std::string_view subject) {
  static const Regex pullRequestSuffix(R"( \(#\d+\)$)");
  return pullRequestSuffix.replaceAll(subject, "");
}

/// The lines that only one side of the change has, each with whether that is the later side. Lines
/// such as "}" come and go without meaning anything, and are on both.
std::set<std::pair<std::string, bool>> linesChanged(const Repository &repository,
                                                    const FileChange &change) {
  std::map<std::string, int> sides;
  for (const auto &[entry, side] : {std::pair(&change.before, 1), std::pair(&change.after, 2)})
    if (!entry->id.empty() && !entry->isSubmodule())
      for (const std::string &line : split(repository.blob(entry->id), "\n"))
        sides[std::string(trim(line))] |= side;
  std::set<std::pair<std::string, bool>> lines;
  for (const auto &[line, side] : sides)
    if (side != 3)
      lines.emplace(line, side == 2);
  return lines;
}

bool undoes(const Repository &repository, const FileChange &later, const FileChange &earlier) {
  if (later.after.id == earlier.before.id)
    return true;
  const auto changed = linesChanged(repository, earlier);
  return std::ranges::any_of(linesChanged(repository, later), [&](const auto &line) {
    return changed.contains({line.first, !line.second});
  });
}

} // namespace

CommitRange::CommitRange(const Repository &repository, const std::string &good,
                         const std::string &bad)
    : repository(repository) {
  if (good == bad)
    throw Error(fmt::format("the good and the bad revision are both {}; pass an older --good",
                            shortId(bad)));
  if (!isAncestor(repository, good, bad)) {
    const char *wayOut = "pass a --good from the bad revision's history (see 'git merge-base')";
    if (isAncestor(repository, bad, good))
      wayOut = "swap --good and --bad";
    else if (repository.isShallow())
      wayOut = "this shallow clone may lack the commits between, so run 'git fetch --unshallow'";
    throw Error(fmt::format("good revision {} is not an ancestor of bad revision {}; {}",
                            shortId(good), shortId(bad), wayOut));
  }
  const Strings ids =
      split(repository.git({"rev-list", "--first-parent", "--reverse", bad, "^" + good}), "\n");
  // Where `good` came in through a merge, the first-parent line starts before it.
  const Strings parents = repository.commit(ids.front()).parents;
  commits.push_back(repository.commit(parents.empty() ? good : parents.front()));
  changed.emplace_back();
  for (const std::string &id : ids) {
    checkInterrupt();
    changed.push_back(repository.changes(commits.back().id, id));
    commits.push_back(repository.commit(id));
  }
  for (size_t position = 0; position <= size(); ++position)
    positions.emplace(commits[position].id, position);
  findReverts();
}

CommitRange CommitRange::backwards() const {
  CommitRange range = *this;
  range.reverts.assign(commits.size(), 0);
  range.runsBackwards = true;
  for (size_t position = 0; position <= size(); ++position) {
    const size_t newer = std::min(size() - position + 1, size());
    GitCommit &state = range.commits[position] = commits[size() - position];
    range.changers.push_back(commits[newer]);
    state.subject = commits[newer].subject;
    state.message = commits[newer].message;
    range.positions[state.id] = position;
    range.changed[position] = position == 0 ? std::vector<FileChange>() : changed[newer];
    for (FileChange &change : range.changed[position])
      std::swap(change.before, change.after);
  }
  return range;
}

CommitRange CommitRange::standingFor(const std::vector<GitCommit> &originals) const {
  CommitRange range = *this;
  range.changers = originals;
  for (size_t position = 1; position <= size(); ++position) {
    range.commits[position].author = originals.at(position).author;
    range.commits[position].time = originals[position].time;
    range.positions[originals[position].id] = position;
  }
  return range;
}

void CommitRange::findReverts() {
  std::multimap<std::string, size_t> byTitle;
  reverts.resize(commits.size());
  for (size_t later = 1; later <= size(); ++later) {
    const auto note = [&](size_t position) {
      if (position < later && saysItReverts(commits[later], commits[position]))
        reverts[position] = later;
    };
    for (const Match &match : revertedIds().searchAll(commits[later].message))
      if (const auto named = positions.lower_bound(match.str(1)); named != positions.end())
        note(named->second);
    std::string_view quoted = commits[later].subject;
    for (const bool quotes = consumePrefix(quoted, "Revert \"");
         quotes && contains(quoted, "\"");) {
      quoted = quoted.substr(0, quoted.rfind('"'));
      for (auto [same, end] = byTitle.equal_range(titleOf(quoted)); same != end; ++same)
        note(same->second);
    }
    byTitle.emplace(titleOf(commits[later].subject), later);
  }
}

std::optional<size_t> CommitRange::positionOf(const std::string &commit) const {
  const auto found = positions.find(commit);
  return found != positions.end() ? std::optional(found->second) : std::nullopt;
}

bool CommitRange::touches(size_t position, std::string_view path) const {
  return std::ranges::any_of(changes(position), [&](const FileChange &change) {
    return !path.empty() && isUnder(change.path, path);
  });
}

Strings CommitRange::namesOf(const std::string &path) const {
  Strings names(commits.size());
  std::string name = path;
  for (size_t position = size() + 1; position-- > 0;) {
    if (repository.entry(commits[position].id, name))
      names[position] = name;
    const bool addedHere = std::ranges::any_of(changed[position], [&](const FileChange &change) {
      return change.path == name && change.before.id.empty();
    });
    if (!addedHere)
      continue;
    name = formerName(position, name);
  }
  return names;
}

std::string CommitRange::formerName(size_t position, const std::string &name) const {
  // A move may take two commits: one copies the file, and a later one removes the original.
  for (size_t later = position; later <= size(); ++later) {
    if (std::ranges::none_of(changed[later], [&](const FileChange &change) {
          return change.after.id.empty() &&
                 (later == position || extension(change.path) == extension(name));
        }))
      continue;
    for (const auto &[from, to] :
         renamesBetween(repository, commits[position - 1].id, commits[later].id))
      if (to == name)
        return from;
  }
  return name;
}

std::vector<size_t>
CommitRange::rewritersOf(size_t position,
                         const std::function<bool(const std::string &)> &matters) const {
  std::map<std::string, const FileChange *> own;
  for (const FileChange &change : changed[position])
    if (matters(change.path))
      own[change.path] = &change;
  std::vector<size_t> positions;
  for (size_t later = position + 1; later <= size(); ++later) {
    bool rewrites = false;
    for (FileChange change : changed[later]) {
      const auto earlier = own.find(change.path);
      if (earlier == own.end() || change.before.id.empty())
        continue;
      // A file that only moves keeps its lines.
      if (change.after.id.empty())
        for (const auto &[from, to] :
             renamesBetween(repository, commits[later - 1].id, commits[later].id))
          if (from == change.path) {
            change.after = repository.entry(commits[later].id, to).value();
            own[to] = earlier->second;
          }
      rewrites |= undoes(repository, change, *earlier->second);
    }
    if (rewrites)
      positions.insert(positions.begin(), later);
  }
  return positions;
}

bool isAncestor(const Repository &repository, const std::string &older, const std::string &newer) {
  return repository.tryGit({"merge-base", "--is-ancestor", older, newer}).has_value();
}

bool saysItReverts(const GitCommit &later, const GitCommit &commit) {
  if (!contains(later.message, "evert"))
    return false;
  for (const Match &match : revertedIds().searchAll(later.message))
    if (commit.id.starts_with(match[1]))
      return true;
  return later.subject.starts_with(fmt::format("Revert \"{}\"", commit.subject)) ||
         later.subject.starts_with(fmt::format("Revert \"{}\"", titleOf(commit.subject)));
}

std::vector<std::pair<std::string, std::string>>
renamesBetween(const Repository &repository, const std::string &from, const std::string &to) {
  // git's usual 50% misses a short test that was edited as it moved.
  const Strings fields = split(repository.git({"diff-tree", "-r", "-z", "-M30%", "--diff-filter=R",
                                               "--name-status", from, to}),
                               std::string_view("\0", 1));
  std::vector<std::pair<std::string, std::string>> renames;
  for (size_t index = 0; index + 2 < fields.size(); index += 3)
    renames.emplace_back(fields[index + 1], fields[index + 2]);
  return renames;
}

std::optional<std::string> recentWriterOfLine(const Repository &repository,
                                              const std::string &commit, const std::string &path,
                                              int line, std::int64_t since) {
  const auto blame = repository.tryGit(
      {"-c", "blame.showRoot=false", "blame", "--porcelain", "--first-parent",
       "--ignore-revs-file=", fmt::format("--max-age={}", std::max<std::int64_t>(since, 0)),
       fmt::format("-L{0},{0}", line), commit, "--", path});
  if (!blame || contains(*blame, "\nboundary\n"))
    return std::nullopt;
  return blame->substr(0, blame->find(' '));
}

} // namespace culprit
