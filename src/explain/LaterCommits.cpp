#include "explain/Explain.h"

#include "locate/Suspects.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {

void forgetLaterCommits(Verdict &verdict) {
  // Histories of version 1 have these sentences too.
  static const Regex ofThePresent(
      "^(?:It has (?:since|not) been reverted|The failure's files have changed again)");
  std::erase_if(verdict.notes, [](const std::string &note) { return ofThePresent.matches(note); });
}

void describeLaterCommits(const Repository &repository, const GitCommit &commit,
                          const std::string &tip, const Strings &failureFiles, Verdict &verdict) {
  if (!isAncestor(repository, commit.id, tip))
    return;
  const std::string since = commit.id + ".." + tip;
  Strings &notes = verdict.notes;
  for (const std::string &id :
       split(repository.git({"log", "--format=%H", "-i", "--grep=revert", since}), "\n")) {
    if (const GitCommit later = repository.commit(id); saysItReverts(later, commit)) {
      verdict.revertedBy = summarise(later);
      notes.push_back(fmt::format("It has since been reverted by {}.", shortId(later.id)));
      return;
    }
  }
  Strings question = {"--literal-pathspecs", "log", "--first-parent", "--format=%H", since, "--"};
  append(question, failureFiles);
  const Strings later = failureFiles.empty() ? Strings() : split(repository.git(question), "\n");
  if (!later.empty())
    notes.push_back(fmt::format("The failure's files have changed again in {}, most recently {}.",
                                countOf(later.size(), "later commit"), shortId(later.front())));
  const bool clean = revertOnto(repository, tip, {commit.id}, [](const std::string &) {
                       return false;
                     }).has_value();
  notes.push_back(fmt::format("It has not been reverted, and {} on {}.",
                              clean ? "reverts cleanly" : "does not revert cleanly", shortId(tip)));
}

} // namespace culprit
