#pragma once

#include "log/LogReader.h"
#include "sys/Http.h"
#include "text/Json.h"

namespace culprit {

struct GitHubUrl {
  /// "https://github.com".
  std::string site;
  /// "llvm/llvm-project".
  std::string repository;
  // 0 where the URL has none.
  int pullRequest = 0;
  std::int64_t comment = 0;
  std::int64_t run = 0;
  std::int64_t job = 0;
  int attempt = 0;
};

/// Empty for a URL that is no pull request, comment, run or job.
std::optional<GitHubUrl> parseGitHubUrl(std::string_view url);

/// One repository's REST API. The token goes to the API's origin, and nowhere else.
class GitHub {
public:
  /// An empty `base` is github.com's.
  GitHub(std::string base, const std::string &repository);

  /// `path` is below /repos/OWNER/NAME/. `what` names the thing for error messages.
  Json get(const std::string &path, std::string_view what) const;
  /// Every page of a list: the reply itself, or its member `field`.
  std::vector<Json> list(const std::string &path, const char *field, std::string_view what) const;
  std::string download(const std::string &path, std::string_view what) const;

  Json write(const char *method, const std::string &path, const Json &body,
             std::string_view what) const;

  bool hasToken() const { return !token.empty(); }
  /// The name under which the token writes.
  std::string login() const;

private:
  HttpResponse send(const std::string &url, std::string_view what, const char *method = "GET",
                    const std::string &body = "") const;

  std::string api;
  std::string prefix;
  std::string token;
};

/// What fits into a comment beside culprit's own mark.
constexpr size_t mostCommentBytes = 65'000;

/// Writes culprit's one comment on the pull request, or edits it, and returns its URL. Throws Error
/// unless GitHub says that the pull request was merged as `commit`.
std::string postComment(const GitHub &github, int pullRequest, const std::string &commit,
                        const std::string &markdown);

struct GitHubReport {
  ParsedLog log;
  /// The text is llvm-ci's own, so its link to Buildbot can be followed unasked.
  bool fromBuildbot = false;
  /// Those of `log.notices` that say which comment was read. They still hold when the linked build
  /// replaces the log.
  Strings commentNotices;
};

/// Reads what a pull request, comment, run or job says has failed. `api` may be empty for
/// github.com. Job logs are kept below `workDirectory`.
GitHubReport readGitHubUrl(const GitHubUrl &url, const std::string &api,
                           const fs::path &workDirectory, const Rules &rules);

} // namespace culprit
