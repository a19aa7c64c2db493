#include "triage/Intake.h"

#include "ci/BotConfiguration.h"
#include "ci/GitHub.h"
#include "run/Check.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

#include <unistd.h>

namespace culprit {
namespace {

/// Replaces an excerpt by the build that it links to.
void followLink(const Context &context, ParsedLog &log) {
  const auto url = parseBuildbotUrl(log.origin.url);
  if (!url)
    throw Error(
        "the report has no link to a Buildbot build; run without --follow, or give a URL as INPUT");
  ParsedLog full = readBuildbotUrl(*url, context.workDirectory, context.rules, revisionsOf(context),
                                   log.origin.builder);
  full.origin.pullRequest = log.origin.pullRequest;
  log = std::move(full);
}

ParsedLog readGitHub(const Context &context, const InputOptions &options, const GitHubUrl &url) {
  GitHubReport report = readGitHubUrl(url, options.githubApi, context.workDirectory, context.rules);
  if (report.fromBuildbot || (options.follow && parseBuildbotUrl(report.log.origin.url))) {
    try {
      followLink(context, report.log);
      append(report.log.notices, report.commentNotices);
    } catch (const Error &error) {
      report.log.notices.push_back(
          fmt::format("Only the comment's excerpt was read: {}.", error.what()));
    }
  }
  return std::move(report.log);
}

ParsedLog readUrl(const Context &context, const InputOptions &options, std::string url) {
  // A URL copied from prose brings its punctuation along.
  url.erase(url.find_last_not_of(".,;)> ") + 1);
  if (const auto page = parseGitHubUrl(url))
    return readGitHub(context, options, *page);
  if (const auto page = parseBuildbotUrl(url))
    return readBuildbotUrl(*page, context.workDirectory, context.rules, revisionsOf(context));
  const HttpResponse response = fetch({url});
  if (!response.ok() || response.isWebPage())
    throw Error(fmt::format("{} is {}, not a log; give the URL of a Buildbot build, a GitHub pull "
                            "request or job, or a raw log",
                            withoutCredentials(url),
                            response.ok() ? "a web page"
                                          : fmt::format("an HTTP {} error", response.status)));
  return parseLog(response.body, context.rules);
}

ParsedLog readLogFile(const Context &context, const InputOptions &options) {
  if (options.path == "-" && isatty(STDIN_FILENO) != 0)
    announce("paste the log, then press Ctrl-D");
  LogReader reader(context.rules);
  reader.read(bytesOfFile(options.path));
  ParsedLog log = reader.finish();
  if (options.follow && log.recognised)
    followLink(context, log);
  else if (parseBuildbotUrl(log.origin.url) && (log.cut || log.cmakeCommand.empty()))
    log.notices.push_back(fmt::format(
        "--follow fetches the linked build, for {}its range and the bot's configuration.",
        log.cut ? "the full log, " : ""));
  return log;
}

} // namespace

KnownRevisions revisionsOf(const Context &context) {
  if (!context.repository)
    return {};
  const Repository &repository = *context.repository;
  const auto has = [&](const std::string &revision) {
    return repository.tryResolve(revision).has_value();
  };
  return {has, [&, has](const std::string &older, const std::string &newer) {
            return !has(older) || !has(newer) || repository.isShallow() ||
                   isAncestor(repository, older, newer);
          }};
}

Report readInput(const Context &context, const InputOptions &options) {
  const std::string &input = options.path;
  if (input.empty())
    return {};
  ParsedLog log = isUrl(input) ? readUrl(context, options, input) : readLogFile(context, options);
  if (!log.recognised)
    throw Error(
        fmt::format("{} has no output of lit, a build or a CI system that culprit knows; "
                    "give the failing step's log, the bot's comment, or the build's URL",
                    input == "-" ? "standard input" : "'" + withoutCredentials(input) + "'"));
  Report report = {log.origin, {}, log.notices};
  report.origin.configuration = configurationOf(log, context.rules);
  for (Failure &failure : log.failures)
    report.findings.push_back({std::move(failure)});
  return report;
}

std::string relativeToRepository(const std::string &test, const Repository &repository) {
  std::error_code error;
  if (!fs::is_regular_file(test, error))
    return test;
  const fs::path path =
      fs::weakly_canonical(fs::absolute(test).parent_path()) / fs::path(test).filename();
  const std::string relative = path.lexically_relative(repository.root());
  return relative.starts_with("..") ? test : relative;
}

void selectTests(const Context &context, const Strings &tests, const Tree &tree, Report &report) {
  std::vector<Finding> selected;
  for (const std::string &given : tests) {
    const Failure named = {.test = relativeToRepository(given, tree.repository)};
    const auto wanted = checkFor(named, &tree, context.rules);
    const auto logged = std::ranges::find_if(report.findings, [&](const Finding &finding) {
      const auto check = checkFor(finding.failure, &tree, context.rules);
      return check && wanted && check->path == wanted->path && check->target == wanted->target &&
             replaceAll(check->filter, ".", "?") == replaceAll(wanted->filter, ".", "?");
    });
    selected.push_back(logged != report.findings.end() ? *logged : Finding{named});
    if (logged == report.findings.end())
      selected.back().failure.signature.add("test", named.test);
  }
  if (!selected.empty())
    report.findings = std::move(selected);
}

} // namespace culprit
