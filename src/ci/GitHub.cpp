#include "ci/GitHub.h"

#include "sys/Process.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::string findToken(const std::string &api) {
  static const Regex host(R"(//(?:api\.)?([^/:]+))");
  for (const char *variable : {"GITHUB_TOKEN", "GH_TOKEN"})
    if (const std::string token = environmentValue(variable); !token.empty())
      return std::string(trim(token));
  if (!findProgram("gh"))
    return "";
  const std::string bare = withoutCredentials(api);
  // Naming the host keeps github.com's token from going to another server.
  const ProcessResult answer =
      run({.arguments = {"gh", "auth", "token", "--hostname", host.search(bare).str(1)},
           .timeoutSeconds = 10});
  return answer.succeeded() ? std::string(trim(answer.output)) : "";
}

Json parseReply(const HttpResponse &response, std::string_view what) {
  Json reply = Json::parse(response.body, nullptr, /*allow_exceptions=*/false);
  if (reply.is_discarded())
    throw Error(
        fmt::format("GitHub answers with {} instead of {}; check --github-api, or try again later",
                    response.isWebPage() ? "a web page" : "incomplete or invalid JSON", what));
  return reply;
}

} // namespace

std::optional<GitHubUrl> parseGitHubUrl(std::string_view url) {
  static const Regex page(
      R"(^(https?://[^/]+)/([\w.-]+/[\w.-]+)/(?:pull/(\d+)|actions/runs/(\d+)))");
  static const Regex comment(R"(#issuecomment-(\d+))");
  static const Regex job(R"(/jobs?/(\d+)|[?&]check_run_id=(\d+))");
  static const Regex attempt(R"(/attempts/(\d+))");
  static const Regex pullRequest(R"([?&]pr=(\d+))");
  const Match match = page.search(url);
  if (!match)
    return std::nullopt;
  return GitHubUrl{withoutCredentials(match.str(1)),
                   match.str(2),
                   std::max(match.number(3), pullRequest.search(url).number(1)),
                   toNumber(comment.search(url)[1]),
                   toNumber(match[4]),
                   toNumber(job.search(url).firstGroup()),
                   attempt.search(url).number(1)};
}

GitHub::GitHub(std::string base, const std::string &repository) : api(std::move(base)) {
  if (api.empty())
    api = "https://api.github.com";
  while (api.ends_with('/'))
    api.pop_back();
  prefix = fmt::format("{}/repos/{}/", api, repository);
  token = findToken(api);
  if (std::ranges::any_of(token, [](char c) { return c <= ' '; }))
    throw Error("the GitHub token has a space or a line break in it; set GITHUB_TOKEN again");
}

HttpResponse GitHub::send(const std::string &url, std::string_view what, const char *method,
                          const std::string &body) const {
  // The newer API version no longer gives merge_commit_sha.
  HttpResponse response =
      fetch({.url = url,
             .method = method,
             .headers = {"Accept: application/vnd.github+json", "X-GitHub-Api-Version: 2022-11-28",
                         "Content-Type: application/json"},
             .body = body,
             .credentials = token.empty() ? "" : "Authorization: Bearer " + token});
  if (response.ok())
    return response;
  const std::string said = shorten(
      replaceAll(textOf(Json::parse(response.body, nullptr, false), "message"), token, "***"), 200);
  const char *needToken = "set GITHUB_TOKEN, or run 'gh auth login'";
  switch (response.status) {
  case 401:
    throw Error(fmt::format("GitHub rejects the token; {}", needToken));
  case 403:
    throw Error(
        fmt::format("GitHub refuses access to {} ({}); {}", what, said,
                    token.empty() ? needToken : "check that the token has permission for it"));
  case 404:
    throw Error(fmt::format(
        "GitHub does not have {}; check the URL and the token, or wait if the job is still running",
        what));
  case 410:
    throw Error(fmt::format(
        "{} has expired; run the job again, or give the text of the bot's comment instead", what));
  default:
    throw Error(fmt::format("GitHub answers with HTTP {} for {} ({}); try again later",
                            response.status, what, said));
  }
}

Json GitHub::get(const std::string &path, std::string_view what) const {
  return parseReply(send(prefix + path, what), what);
}

std::vector<Json> GitHub::list(const std::string &path, const char *field,
                               std::string_view what) const {
  static const Regex nextPage(R"(<([^>]+)>; *rel="next")");
  constexpr int mostPages = 50;
  std::vector<Json> entries;
  std::string url = prefix + path + (contains(path, "?") ? "&" : "?") + "per_page=100";
  for (int page = 0; page < mostPages && !url.empty(); ++page) {
    if (originOf(url) != originOf(api))
      throw Error(
          fmt::format("GitHub's next page of {} is on another host; check --github-api", what));
    const HttpResponse response = send(url, what);
    const Json reply = parseReply(response, what);
    for (const Json &entry : reply.is_array() ? reply : member(reply, field))
      entries.push_back(entry);
    const std::string links = response.header("link");
    url = nextPage.search(links)[1];
  }
  return entries;
}

Json GitHub::write(const char *method, const std::string &path, const Json &body,
                   std::string_view what) const {
  return parseReply(send(prefix + path, what, method, dumpJson(body)), what);
}

std::string GitHub::login() const {
  try {
    return textOf(parseReply(send(api + "/user", "the user"), "the user"), "login");
  } catch (const Unreachable &) {
    throw;
  } catch (const Error &) {
    return "github-actions[bot]"; // a workflow's token has no user to ask for
  }
}

std::string GitHub::download(const std::string &path, std::string_view what) const {
  HttpResponse response = send(prefix + path, what);
  if (response.isWebPage())
    throw Error(fmt::format("GitHub answers with a web page instead of {}; try again later", what));
  return std::move(response.body);
}

} // namespace culprit
