#include "ci/GitHub.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {

std::string postComment(const GitHub &github, int pullRequest, const std::string &commit,
                        const std::string &markdown) {
  constexpr std::string_view mark = "<!-- culprit -->\n";
  // In a downstream history, "(#N)" is another repository's number.
  const Json pull = github.get(fmt::format("pulls/{}", pullRequest), "the pull request");
  if (!flagOf(pull, "merged") || textOf(pull, "merge_commit_sha") != commit)
    throw Error(fmt::format(
        "GitHub does not say that pull request #{} was merged as {}; check --github-repo",
        pullRequest, shortId(commit)));
  const Json body = {{"body", std::string(mark) + markdown}};
  const std::string comments = fmt::format("issues/{}/comments", pullRequest);
  const std::string self = github.login();
  for (const Json &comment : github.list(comments, "", "the pull request's comments")) {
    if (!textOf(comment, "body").starts_with(mark) ||
        textOf(member(comment, "user"), "login") != self)
      continue;
    if (member(comment, "body") != body["body"])
      github.write("PATCH", fmt::format("issues/comments/{}", numberOf(comment, "id")), body,
                   "the comment");
    return textOf(comment, "html_url");
  }
  return textOf(github.write("POST", comments, body, "a new comment"), "html_url");
}

} // namespace culprit
