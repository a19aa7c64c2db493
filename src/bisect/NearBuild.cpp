#include "bisect/NearBuild.h"

#include "sys/Interrupt.h"
#include "text/Regex.h"

#include <fmt/format.h>

#include "locate/Tables.h"
#include <cmath>
#include <functional>

namespace culprit {
namespace {

/// Reading more of them takes longer than a build, and few merge onto so old a tree.
constexpr size_t mostRead = 500;

bool isCode(const FileChange &change) {
  return !isDocumentation(change.path) && !isPlainTest(change.path);
}

/// A file that no command has read yet gets a number of its own.
std::vector<size_t> staleObjects(const Repository &repository,
                                 const std::vector<FileChange> &changes, const BuildGraph &graph) {
  Subset stale;
  for (const FileChange &change : changes) {
    std::ranges::copy(graph.affectedBy(change.path, editsOnlyPatterns(repository, change)),
                      std::inserter(stale, stale.end()));
    if (extension(change.path) == ".cpp" && change.before.id.empty() && isCode(change))
      stale.insert(std::hash<std::string>()(change.path) | graph.seconds().size());
  }
  return {stale.begin(), stale.end()};
}

/// It may change every command or every generated file, which no graph shows.
bool changesEverything(const FileChange &change) {
  return contains(change.path, "utils/TableGen/") ||
         (isCMakeFile(change.path) &&
          (baseName(change.path) != "CMakeLists.txt" || !contains(dirName(change.path), "/")));
}

} // namespace

LeftOut leftOutAfter(size_t position, const RangeTrials &whole, const std::string &built,
                     const ShortHistory &history, const Bearing &bearing, const Bearing *onBuilt) {
  LeftOut leftOut;
  for (size_t later = whole.range.size(); later > position; --later) {
    checkInterrupt();
    const std::string &id = whole.range[later].id;
    if (isAncestor(whole.repository, id, built))
      break;
    const auto added = history.added.find(id);
    for (const FileChange &change : whole.range.changes(later)) {
      if (added != history.added.end() &&
          (added->second.empty() || isIn(change.path, added->second)))
        continue;
      const bool reaches = bearing.reaches(change);
      const bool isIdled = !reaches && onBuilt != nullptr && onBuilt->reaches(change);
      if (reaches || isIdled)
        leftOut.reaching[id].push_back(change.path);
      else
        leftOut.hasUnseen = leftOut.hasUnseen || bearing.mayMatter(change);
      if (isIdled)
        leftOut.idled.insert(id);
    }
  }
  return leftOut;
}

void LeftOut::spare(const Strings &dear, size_t guilty, const RangeTrials &whole,
                    const std::vector<Suspect> &suspects) {
  // The ranking has the guilty commit among these nine times in ten, and so it has a mend.
  constexpr std::ptrdiff_t likely = 5;
  const CommitRange &range = whole.range;
  for (const std::string &id : dear) {
    const size_t position = range.positionOf(id).value();
    const auto suspect = std::ranges::find(suspects, id, [](auto &any) { return any.commit.id; });
    if (position < guilty || suspect - suspects.begin() < likely || !reaching.contains(id) ||
        idled.contains(id))
      continue;
    const Strings &paths = reaching.at(id);
    if (std::ranges::none_of(paths, [&](auto &path) { return range.touches(guilty, path); }) &&
        range.rewritersOf(position, [&](auto &path) { return isIn(path, paths); }).empty()) {
      reaching.erase(id);
      spared.push_back(id);
    }
  }
}

NearBuild::NearBuild(const RangeTrials &whole, std::string builtCommit)
    : built(std::move(builtCommit)), whole(whole), repository(whole.repository),
      differences(repository.changes(built, whole.range.bad().id)), withTest(built) {
  Overlay files;
  for (const FileChange &change : differences)
    // A suite's own configuration goes with its CMake files.
    if (whole.isTestInput(change.path) &&
        (!baseName(change.path).starts_with("lit.") || baseName(change.path) == "lit.local.cfg"))
      files[change.path] = contentAt(repository, whole.range.bad().id, change.path);
  if (!files.empty())
    withTest = commitOverlay(repository, built, files);
  for (size_t position = 1; position <= whole.range.size(); ++position)
    testChangedAt = whole.changesTest(position) ? position : testChangedAt;
}

bool NearBuild::mayBeFar() const {
  constexpr int many = 32;
  return std::ranges::count_if(differences, isCode) >= many ||
         std::ranges::any_of(differences, [](const FileChange &change) {
           return isCode(change) && isSourceFile(change.path) &&
                  !extension(change.path).starts_with(".c");
         });
}

std::vector<size_t> NearBuild::objectsFor(const Between &one) const {
  std::vector<FileChange> changes = one.changes;
  std::erase_if(changes, [&](auto &any) { return !one.part.empty() && !isIn(any.path, one.part); });
  // A test of TableGen itself needs no more than that.
  const bool isDear =
      one.commit.parents.size() != 1 || std::ranges::any_of(changes, [&](const FileChange &change) {
        return changesEverything(change) &&
               !(isSourceFile(change.path) && extension(whole.check.path) == ".td");
      });
  return staleObjects(repository, isDear ? differences : changes, *graph);
}

void NearBuild::weigh(const Bearing &bearing, const std::vector<Suspect> &suspects) {
  constexpr double weightOfTrace = 7;
  // An older commit cannot be blamed. It only makes the tree more like the range's.
  constexpr size_t mostForOlder = 2;
  const CommitRange &range = whole.range;
  const Trace &trace = bearing.trace;
  onBuilt = &bearing;
  graph = bearing.graph;
  for (const size_t object : staleObjects(repository, differences, *graph)) {
    ++catchUp;
    catchUpSeconds += object < graph->seconds().size() ? graph->seconds()[object] : 0;
  }
  const Strings ids = split(
      repository.git({"rev-list", "--first-parent", "--reverse",
                      fmt::format("--max-count={}", mostRead + 1), range.bad().id, "^" + built}),
      "\n");
  const double even = 1 / static_cast<double>(range.size());
  for (const std::string &id : ids) {
    checkInterrupt();
    const size_t position = range.positionOf(id).value_or(0);
    Between &one = lacking.emplace_back(Between{repository.commit(id)});
    one.changes = repository.changes(one.commit.parents.empty() ? "" : one.commit.parents[0], id);
    std::erase_if(one.changes, std::not_fn(isCode));
    // The lines that fail may be newer than the commit, and may never have passed with it.
    one.position = position > testChangedAt ? position : 0;
    Transplant &transplant = transplants.emplace_back(Transplant{0, objectsFor(one)});
    if (std::ranges::none_of(one.changes, [&](auto &change) { return bearing.mayMatter(change); }))
      continue;
    const bool reaches =
        (one.position != 0 || transplant.objects.size() <= mostForOlder) &&
        std::ranges::any_of(one.changes, [&](auto &change) { return bearing.reaches(change); });
    const auto suspect = std::ranges::find(suspects, id, [](auto &any) { return any.commit.id; });
    transplant.suspicion = (suspect != suspects.end() ? suspect->probability + even : even) *
                           std::exp(reaches ? weightOfTrace : 0);
    transplant.isLikely = reaches;
  }
  for (size_t position = range.size(); position > testChangedAt && present.size() < mostRead;
       --position)
    if (ids.size() <= mostRead && !isIn(range[position].id, ids) &&
        range[position].parents.size() == 1 &&
        trace.mayBeChangedBy(repository, range.changes(position)))
      present.insert(present.begin(), {range[position], {}, position});
}

std::optional<std::string> NearBuild::edited(const std::string &commit, Edit::Kind kind,
                                             const Between &one) const {
  checkInterrupt();
  const auto files = filesOf(repository, {commit, {{kind, {one.commit.id}, one.part}}});
  if (!files)
    return std::nullopt;
  return files->empty() ? commit : commitOverlay(repository, commit, *files);
}

bool NearBuild::touches(size_t index, const std::string &path) const {
  const Between &one = lacking[index];
  return one.part.empty() ? std::ranges::count(one.changes, path, &FileChange::path) > 0
                          : isIn(path, one.part);
}

bool NearBuild::bring(Subset &chosen, const Subset &needed) const {
  Subset more = chosen;
  more.insert(needed.begin(), needed.end());
  if (more == chosen ||
      objectsOf(transplants, more) > objectsOf(transplants, chosen) + catchUp / 32)
    return false;
  chosen = more;
  return true;
}

std::vector<std::pair<std::string, size_t>> NearBuild::addAll(Subset &chosen) {
  std::vector<std::pair<std::string, size_t>> states;
  for (const size_t index : Subset(chosen)) {
    const std::string onto = states.empty() ? withTest : states.back().first;
    if (const auto next = edited(onto, Edit::Kind::Pick, lacking[index])) {
      if (*next != onto)
        states.emplace_back(*next, index);
      continue;
    }
    Subset sameFiles;
    for (size_t earlier = 0; earlier < index; ++earlier)
      if (std::ranges::any_of(lacking[index].changes, [&](auto &change) {
            return touches(index, change.path) && touches(earlier, change.path);
          }))
        sameFiles.insert(earlier);
    // What has been dropped once would otherwise be brought again for ever.
    if (unmerged.insert(index).second && bring(chosen, sameFiles))
      return addAll(chosen);
    chosen.erase(index);
  }
  return states;
}

std::optional<ShortHistory> NearBuild::historyOf(Subset &chosen, bool undoes) {
  std::string bottom = withTest;
  std::vector<std::pair<std::string, GitCommit>> steps;
  size_t lastStuck = 0;
  for (auto one = present.rbegin(); undoes && one != present.rend(); ++one) {
    const auto before = edited(bottom, Edit::Kind::Revert, *one);
    if (!before)
      lastStuck = std::max(lastStuck, one->position);
    else if (*before != bottom)
      steps.insert(steps.begin(), {std::exchange(bottom, *before), one->commit});
  }
  const size_t own = steps.size();
  size_t older = 0;
  for (const auto &[state, index] : addAll(chosen)) {
    if (lacking[index].position != 0) {
      steps.emplace_back(state, lacking[index].commit);
    } else {
      bottom = state;
      ++older;
    }
  }
  if (steps.empty())
    return std::nullopt;
  // With this parent, 'git blame' finds who really wrote the test's lines.
  const std::string start = writeCommit(repository, repository.commit(bottom).tree,
                                        {whole.range[testChangedAt].id}, "The built commit");
  std::string tip = start;
  std::vector<GitCommit> originals = {repository.commit(start)};
  for (const auto &[state, original] : steps) {
    tip = writeCommit(repository, repository.commit(state).tree, {tip}, original.message);
    originals.push_back(original);
  }
  std::map<std::string, Strings> added;
  for (const size_t index : chosen)
    added[lacking[index].commit.id] = lacking[index].part;
  return ShortHistory{CommitRange(repository, start, tip).standingFor(originals), own, older, added,
                      lastStuck};
}

NearBuild::Between NearBuild::askedFor(Between one, const Strings &paths) {
  const auto isCompiledAlone = [](auto &path) { return extension(path) == ".cpp"; };
  // A part that was taken before, and is left out again, did not merge or compile.
  const bool needsWhole =
      !std::ranges::all_of(paths, isCompiledAlone) ||
      std::ranges::any_of(paths, [&](auto &path) { return isIn(path, one.part); });
  append(one.part, paths);
  if (needsWhole || one.part.size() == one.changes.size())
    one.part.clear();
  one.wasAskedForWhole = one.part.empty();
  return one;
}

Strings NearBuild::tooDear(const Subset &chosen, const LeftOut &leftOut) const {
  Strings ids;
  for (const auto &[id, paths] : leftOut.reaching) {
    const auto one = std::ranges::find(lacking, id, [](auto &any) { return any.commit.id; });
    if (one == lacking.end() ||
        isTooDearForCheck(transplants, chosen, objectsFor(askedFor(*one, paths)), catchUp))
      ids.push_back(id);
  }
  return ids;
}

bool NearBuild::bringLater(Subset &chosen, const LeftOut &leftOut) {
  for (const auto &[id, paths] : leftOut.reaching) {
    const auto one = std::ranges::find(lacking, id, [](auto &any) { return any.commit.id; });
    if (one == lacking.end() || one->wasAskedForWhole)
      return false;
    *one = askedFor(*one, paths);
    const auto index = static_cast<size_t>(one - lacking.begin());
    transplants[index].objects = objectsFor(*one);
    chosen.insert(index);
  }
  return isAffordable(transplants, chosen, catchUp);
}

double NearBuild::secondsOfTables(const Subset &chosen) const {
  std::vector<FileChange> tables;
  for (const size_t index : chosen)
    std::ranges::copy_if(lacking[index].changes, std::back_inserter(tables), [&](auto &change) {
      return extension(change.path) == ".td" && touches(index, change.path);
    });
  double seconds = 0;
  for (const size_t object : staleObjects(repository, tables, *graph))
    seconds += graph->seconds().at(object);
  return seconds;
}

bool NearBuild::mend(Subset &chosen, const std::vector<Failure> &errors) const {
  // GCC, Clang and the linkers each quote a name in their own way.
  static const Regex quoted(R"((?:['`]|\xE2\x80\x98)(?:[\w:]*::)?([\w./]+))");
  Subset needed;
  Subset broken;
  for (const Failure &error : errors) {
    for (const Match &name : quoted.searchAll(error.message)) {
      const Regex word("\\b" + Regex::quote(name[1]) + "\\b");
      const auto has = [&](const TreeEntry &file) {
        return !file.id.empty() && !file.isSubmodule() && word.matches(repository.blob(file.id));
      };
      const auto declares = [&](const FileChange &change) {
        return change.before.id.empty() ? change.path.ends_with(name[1]) || has(change.after)
                                        : has(change.after) && !has(change.before);
      };
      const auto first = std::ranges::find_if(
          lacking, [&](const Between &one) { return std::ranges::any_of(one.changes, declares); });
      if (first != lacking.end())
        needed.insert(first - lacking.begin());
    }
    std::ranges::copy_if(chosen, std::inserter(broken, broken.end()),
                         [&](size_t index) { return touches(index, error.file); });
  }
  return bring(chosen, needed) ||
         std::erase_if(chosen, [&](size_t index) { return broken.contains(index); }) > 0;
}

} // namespace culprit
