#include "check/Change.h"

#include "culprit/support/Error.h"
#include "git/Patch.h"
#include "locate/Suspects.h"
#include "sys/Interrupt.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::optional<std::string> mergedTreeOf(const Repository &own, const std::string &base,
                                        const std::string &commit) {
  if (isAncestor(own, base, commit))
    return own.commit(commit).tree;
  const auto tree = own.tryGit({"merge-tree", "--write-tree", "--no-messages", base, commit});
  return tree ? std::optional(std::string(trim(*tree))) : std::nullopt;
}

} // namespace

std::optional<Change> Change::onto(const Repository &own, const std::string &base,
                                   const std::string &tip, bool tipIsUncommitted) {
  const std::string fork(trim(own.tryGit({"merge-base", base, tip}).value_or("")));
  if (fork.empty())
    throw Error(fmt::format("the change and {} have no commit in common; give another --base, or "
                            "run 'git fetch --unshallow' in a shallow clone",
                            shortId(base)));
  const bool conflicts = !mergedTreeOf(own, base, tip);
  const std::string start = conflicts ? fork : base;
  std::map<std::string, std::vector<CommitSummary>> originals;
  std::vector<CommitSummary> pending;
  std::string last = start;
  // Merging each commit, unlike picking it, leaves out what the branch has merged from the base.
  for (const std::string &id :
       split(own.git({"rev-list", "--first-parent", "--reverse", tip, "^" + start}), "\n")) {
    checkInterrupt();
    const GitCommit commit = own.commit(id);
    pending.push_back(summarise(commit));
    pending.back().uncommitted = tipIsUncommitted && id == tip;
    const auto tree = mergedTreeOf(own, start, id);
    if (!tree)
      continue;
    const bool fits = commit.parents == Strings{last} && *tree == commit.tree;
    if (fits || *tree != own.commit(last).tree) {
      last = fits ? id : writeCommit(own, *tree, {last}, commit.message);
      originals[last] = pending;
    }
    pending.clear();
  }
  if (last == start)
    return std::nullopt;
  Origin origin = {.good = start, .bad = last, .base = fork, .head = last == tip ? "" : tip};
  return Change{own,       {own, start, last}, own.changes(start, last), std::move(origin),
                conflicts, tipIsUncommitted,   std::move(originals)};
}

std::string Change::description() const {
  size_t commits = 0;
  for (const auto &[id, summaries] : originals)
    commits += std::ranges::count(summaries, false, &CommitSummary::uncommitted);
  Strings parts;
  addOnce(parts, commits > 0 ? countOf(commits, "commit") : "");
  addOnce(parts, hasUncommitted ? "your uncommitted work" : "");
  return join(parts, " and ");
}

void Change::nameForPeople(Verdict &verdict) const {
  for (std::vector<CommitSummary> *commits : {&verdict.commits, &verdict.also})
    for (const CommitSummary &commit : std::exchange(*commits, {})) {
      const auto found = originals.find(commit.id);
      std::ranges::copy(found != originals.end() ? found->second : std::vector{commit},
                        std::back_inserter(*commits));
    }
  if (verdict.status == Status::Found && verdict.commits.size() > 1) {
    verdict.status = Status::Ambiguous;
    verdict.proof.reset();
    verdict.notes.emplace_back("These commits merge onto the base only together.");
  }
  const auto original = [&](const std::string &id) {
    return originals.contains(id) ? originals.at(id).back().id : id;
  };
  for (auto *probes : {&verdict.probes, &verdict.control})
    for (ProbeRecord &probe : *probes) {
      probe.commit = original(probe.commit);
      std::ranges::transform(probe.reverted, probe.reverted.begin(), original);
    }
  if (!verdict.diagnosis)
    return;
  Diagnosis &diagnosis = *verdict.diagnosis;
  if (diagnosis.with && originals.contains(diagnosis.with->id))
    diagnosis.with = originals.at(diagnosis.with->id).back();
  for (const auto &[id, summaries] : originals)
    for (std::string *text : {&diagnosis.why, &diagnosis.fix})
      *text = replaceAll(*text, shortId(id),
                         summaries.back().uncommitted ? "your uncommitted work"
                                                      : shortId(summaries.back().id));
}

} // namespace culprit
