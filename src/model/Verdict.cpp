#include "culprit/model/Verdict.h"

#include "text/Display.h"
#include "text/Regex.h"

#include <array>

namespace culprit {

std::string_view nameOf(Status status) {
  constexpr std::array names = {"found",           "ambiguous",      "flaky",
                                "already-failing", "not-reproduced", "interrupted"};
  return names.at(static_cast<size_t>(status));
}

std::string_view nameOf(Proof proof) {
  constexpr std::array names = {"boundary", "added", "replay", "revert"};
  return names.at(static_cast<size_t>(proof));
}

std::string_view nameOf(Cause cause) {
  constexpr std::array names = {"stale-output",     "missing-link-dependency",
                                "missing-requires", "collision",
                                "wrong-test",       "regression"};
  return names.at(static_cast<size_t>(cause));
}

std::string_view nameOf(Outcome outcome) {
  constexpr std::array names = {"good", "bad", "untestable", "absent"};
  return names.at(static_cast<size_t>(outcome));
}

bool isAnswer(Status status) {
  return status == Status::Found || status == Status::Flaky || status == Status::AlreadyFailing;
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
