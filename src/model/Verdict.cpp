#include "culprit/model/Verdict.h"

#include "text/Display.h"
#include "text/Regex.h"

#include <fmt/format.h>

namespace culprit {

bool isAnswer(Status status) {
  return status == Status::Found || status == Status::Flaky || status == Status::AlreadyFailing;
}

const CommitSummary *Verdict::guiltyCommit() const {
  if (status == Status::Found && !commits.empty())
    return commits.data();
  return earlier ? &*earlier : nullptr;
}

Strings Verdict::allNotes() const {
  Strings all = notes;
  if (afterwards && revertedBy)
    all.push_back(fmt::format("It has since been reverted by {}.", shortId(revertedBy->id)));
  if (!afterwards || revertedBy)
    return all;
  if (afterwards->changes > 0)
    all.push_back(fmt::format("The failure's files have changed again in {}, most recently {}.",
                              countOf(afterwards->changes, "later commit"),
                              shortId(afterwards->lastChange)));
  all.push_back(
      fmt::format("It has not been reverted, and {} on {}.",
                  afterwards->revertsCleanly ? "reverts cleanly" : "does not revert cleanly",
                  shortId(afterwards->tip)));
  return all;
}

std::string labelOf(const std::string &commit, const Strings &reverted,
                    const std::string &experiment) {
  Strings words;
  addOnce(words, shortId(commit));
  if (!reverted.empty())
    words.push_back("without " + (reverted.size() == 1 ? shortId(reverted[0])
                                                       : countOf(reverted.size(), "commit")));
  addOnce(words, experiment);
  return join(words, " ");
}

int pullRequestOf(std::string_view subject) {
  static const Regex number(R"(\(#(\d+)\)$|^Merge pull request #(\d+))");
  const Match match = number.search(subject);
  return match.number(1) + match.number(2);
}

} // namespace culprit
