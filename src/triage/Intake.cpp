#include "triage/Intake.h"

#include "ci/BotConfiguration.h"
#include "ci/GitHub.h"
#include "locate/LitTest.h"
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

/// The path of the test that `given` abbreviates. Any other name stays as it is.
std::string wholeNameOf(const std::string &given, const Context &context, const Tree &tree,
                        const Report &report, const std::string &pinned) {
  const Repository &checkout = context.requireRepository();
  const Rules &rules = context.rules;
  std::string name = relativeToRepository(given, checkout);
  if (!findTest(tree, rules, name).empty())
    return name;
  Strings tests = testsNamed(tree, rules, name);
  if (const auto other =
          tests.empty() && !pinned.empty() ? checkout.tryResolve(pinned) : std::nullopt)
    tests = testsNamed({checkout, *other}, rules, name);
  if (tests.size() < 2)
    return tests.empty() ? name : tests[0];
  Strings failed;
  for (const Finding &finding : report.findings)
    if (const std::string path = findTest(tree, rules, finding.failure.test); isIn(path, tests))
      addOnce(failed, path);
  if (failed.size() != 1)
    throw Error(fmt::format("'{}' could mean {} tests, such as {} and {}; give more of the path",
                            given, tests.size(), tests[0], tests[1]));
  return failed[0];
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
  log.acceptBareError();
  const std::string name = input == "-" ? "standard input" : "'" + withoutCredentials(input) + "'";
  if (!log.measure.empty()) {
    const std::string advice = fmt::format(
        "speaks of a number that got worse; to find the commit behind it, run: culprit bisect "
        "--good GOOD --run 'COMMAND' --measure {}",
        log.measure);
    if (!log.recognised)
      throw Error(fmt::format("{} shows no failure, but it {}", name, advice));
    log.notices.push_back("The text " + advice);
  }
  if (!log.recognised)
    throw Error(fmt::format("{} has no output of lit, a build or a CI system that culprit knows; "
                            "give the failing step's log, the bot's comment, or the build's URL",
                            name));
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

bool namesTest(const Context &context, const std::string &input) {
  if (input.empty() || input == "-" || isUrl(input))
    return false;
  const bool isNamedLikeTest = isPlainTest(joinPath("test", baseName(input)));
  if (std::error_code error; fs::exists(input, error)) {
    // lit's output repeats the RUN lines of a test that fails.
    const std::string text =
        isNamedLikeTest && fs::is_regular_file(input, error) ? readFile(input).value_or("") : "";
    return !contains(text, "*** TEST '") && !LitTest::parse(input, text).runLines.empty();
  }
  if (isNamedLikeTest || contains(input, " :: "))
    return true;
  const auto head = context.repository ? context.repository->tryResolve("HEAD") : std::nullopt;
  return head && !testsNamed({context.requireRepository(), *head}, context.rules, input).empty();
}

std::string adviceOnMissingTest(const Context &context, const Tree &tree, const std::string &test) {
  const Repository &checkout = context.requireRepository();
  if (std::error_code error; fs::is_regular_file(checkout.root() / test, error) &&
                             !test.starts_with('/') && checkout.tryResolve("HEAD") == tree.commit)
    return "only the working tree has it, so pass --uncommitted";
  return suggestTests(tree, test) + "check --bad, or name its path with --test";
}

void selectTests(const Context &context, const Strings &tests, const Tree &tree, Report &report,
                 const std::string &pinned) {
  std::vector<Finding> selected;
  for (const std::string &given : tests) {
    const Failure named = {.test = wholeNameOf(given, context, tree, report, pinned)};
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
