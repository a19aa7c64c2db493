#include "culprit/model/Verdict.h"

#include "text/Display.h"
#include "text/Regex.h"

namespace culprit {

bool isAnswer(Status status) {
  return status == Status::Found || status == Status::Flaky || status == Status::AlreadyFailing;
}

const CommitSummary *Verdict::guiltyCommit() const {
  if (status == Status::Found && !commits.empty())
    return commits.data();
  return earlier ? &*earlier : nullptr;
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
