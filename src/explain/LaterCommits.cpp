#include "explain/Explain.h"

#include "locate/Suspects.h"

namespace culprit {

void describeLaterCommits(const Repository &repository, const GitCommit &commit,
                          const std::string &tip, const Strings &failureFiles, Verdict &verdict) {
  if (!isAncestor(repository, commit.id, tip))
    return;
  const std::string since = commit.id + ".." + tip;
  Afterwards &afterwards = verdict.afterwards.emplace(Afterwards{tip});
  for (const std::string &id :
       split(repository.git({"log", "--format=%H", "-i", "--grep=revert", since}), "\n")) {
    if (const GitCommit later = repository.commit(id); saysItReverts(later, commit)) {
      verdict.revertedBy = summarise(later);
      return;
    }
  }
  Strings question = {"--literal-pathspecs", "log", "--first-parent", "--format=%H", since, "--"};
  append(question, failureFiles);
  const Strings later = failureFiles.empty() ? Strings() : split(repository.git(question), "\n");
  afterwards.changes = later.size();
  afterwards.lastChange = later.empty() ? "" : later.front();
  afterwards.revertsCleanly =
      revertOnto(repository, tip, {commit.id}, [](auto &) { return false; }).has_value();
}

} // namespace culprit
