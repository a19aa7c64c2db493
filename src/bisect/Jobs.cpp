#include "bisect/Jobs.h"

#include "culprit/support/Error.h"
#include "sys/Http.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

bool canBeRun(const std::optional<Check> &check, const Tree &tree, const BisectOptions &options) {
  return check &&
         (check->kind != Check::Kind::LitTest || tree.has(check->path) || !options.pinTest.empty());
}

/// The group's other tests. Those from other folders go first, as likelier to have another cause.
std::vector<Job> jobsAlike(const std::vector<size_t> &group, const Context &context,
                           const BisectOptions &options, const Tree &tree, Report &report) {
  constexpr size_t mostAlike = 20;
  constexpr size_t mostRead = 500;
  std::vector<Job> jobs;
  for (size_t index = 1; index < std::min(group.size(), mostRead); ++index) {
    Finding &finding = report.findings[group[index]];
    if (const auto check = checkFor(finding.failure, &tree, context.rules);
        canBeRun(check, tree, options) && check->runsTest())
      jobs.push_back({&finding, *check});
  }
  std::set<std::string> folders;
  std::ranges::stable_partition(
      jobs, [&](const Job &job) { return folders.emplace(dirName(job.check.path)).second; });
  if (jobs.size() > mostAlike) {
    report.notices.push_back(fmt::format(
        "{} tests fail like {}, and only {} of them were checked against its verdict; choose "
        "others with --test.",
        group.size() - 1, report.findings[group[0]].failure.title(), mostAlike));
    jobs.resize(mostAlike);
  }
  for (const Job &job : jobs)
    placeInTree(job.finding->failure, tree);
  return jobs;
}

/// Those that say how to search and build.
Strings optionsAsGiven(const CommonOptions &common, const BisectOptions &options) {
  Strings words;
  const auto add = [&](const char *option, const std::string &value) {
    if (!value.empty())
      append(words, {option, value});
  };
  for (const std::string &argument : options.build.cmakeArguments)
    words.push_back("--cmake-arg=" + argument);
  for (const std::string &target : options.build.targets)
    add("--target", target);
  add("--build-dir", options.buildDirectory);
  add("--pin-test", options.pinTest);
  add("--setup", options.build.setup);
  add("--prebuilt", options.build.prebuilt);
  add("--source-dir", options.build.sourceDirectory);
  add("--host", options.build.host);
  add("--lit", options.build.lit);
  add("--remote", options.search.remote);
  add("--proof", options.search.proof == "any" ? "" : options.search.proof);
  add("--narrow", options.search.narrow == "auto" ? "" : options.search.narrow);
  const auto addNumber = [&](const char *option, double value, double usual) {
    add(option, value == usual ? "" : fmt::format("{}", value));
  };
  addNumber("--confidence", options.search.confidence, SearchFlags().confidence);
  addNumber("--test-timeout", options.build.testTimeout, 0);
  addNumber("--build-timeout", options.build.buildTimeout, BuildOptions().buildTimeout);
  addNumber("--jobs", options.build.jobs, 0);
  add("--github-api", isUrl(options.input.path) ? options.input.githubApi : "");
  // What a nightly job reports is read on other machines.
  if (!options.unattended) {
    add("--repo", common.repository);
    add("--work-dir", common.workDirectory);
    for (const std::string &folder : common.rules)
      add("--rules", folder);
  }
  for (const auto &[flag, given] :
       {std::pair("--trust-pr", options.trustPullRequest), std::pair("--extend", options.extend),
        std::pair("--uncommitted", options.uncommitted), std::pair("--find-fix", options.findFix),
        std::pair("--explain", options.search.explain),
        std::pair("--reduce", options.search.reduce),
        std::pair("--full-checkout", options.build.fullCheckout)})
    if (given)
      words.emplace_back(flag);
  return words;
}

} // namespace

std::vector<Job> chooseJobs(const Context &context, const BisectOptions &options, const Tree &tree,
                            Report &report) {
  if (!options.command.empty()) {
    Failure failure = {.test = options.command};
    failure.command = options.command;
    return {{&report.findings.emplace_back(Finding{failure}), checkForCommand(options.command)}};
  }
  std::vector<Job> jobs;
  size_t leftOut = 0;
  for (const std::vector<size_t> &group : report.groups()) {
    Finding &finding = report.findings[group[0]];
    placeInTree(finding.failure, tree);
    const auto check = checkFor(finding.failure, &tree, context.rules);
    const bool missing = !canBeRun(check, tree, options);
    if (finding.failure.kind == FailureKind::Infra)
      addOnce(
          report.notices,
          "A failure of the bot's machine says nothing about any commit, so it is not bisected.");
    else if (missing && (report.findings.size() == 1 || !options.tests.empty()))
      throw Error(
          finding.failure.test.empty()
              ? std::string(
                    "the log does not say which test or target failed; name one with --test")
              : fmt::format(
                    "bad revision {} has no test '{}'; check --bad, or name its path with --test",
                    shortId(tree.commit), finding.failure.test));
    else if (missing)
      report.notices.push_back(fmt::format(
          "{} cannot be run at the bad revision, and is not bisected.", finding.failure.title()));
    else if (std::ssize(jobs) < options.mostProblems)
      jobs.push_back({&finding, *check, jobsAlike(group, context, options, tree, report)});
    else
      ++leftOut;
  }
  if (leftOut > 0)
    report.notices.push_back(fmt::format(
        "The limit left {} without a verdict; raise --max-problems, or choose with --test.",
        countOf(leftOut, "further problem")));
  return jobs;
}

std::vector<Job> withAlike(const std::vector<Job> &jobs) {
  std::vector<Job> all = jobs;
  for (const Job &job : jobs)
    all.insert(all.end(), job.alike.begin(), job.alike.end());
  return all;
}

std::optional<std::string> pinnedText(const Context &context, const std::string &pin,
                                      const std::vector<Job> &jobs) {
  if (pin.empty() || jobs.empty())
    return std::nullopt;
  if (withAlike(jobs).size() > 1 || jobs[0].check.kind != Check::Kind::LitTest)
    throw Error("--pin-test needs exactly one lit test; choose it with --test");
  if (auto text = fs::is_directory(pin) ? std::nullopt : readFile(pin))
    return text;
  const Repository &repository = context.requireRepository();
  const auto commit = repository.tryResolve(pin);
  if (!commit)
    throw Error(
        fmt::format("--pin-test '{}' is neither a file nor a revision; check the spelling", pin));
  if (auto text = repository.read(*commit, jobs[0].check.path))
    return text;
  throw Error(fmt::format("--pin-test: revision {} has no {}; give a file instead", pin,
                          jobs[0].check.path));
}

std::string repeatCommand(const CommonOptions &common, const BisectOptions &options,
                          const Origin &origin, const Job &job) {
  Strings words = {"culprit", "bisect"};
  const auto add = [&](const char *option, const std::string &value) {
    if (!value.empty())
      append(words, {option, value});
  };
  const bool needsInput = isUrl(options.input.path) || !job.check.runsTest() ||
                          !origin.head.empty() ||
                          (!options.input.path.empty() && options.input.path != "-");
  if (needsInput && !options.input.path.empty())
    words.push_back(options.input.path);
  if (options.input.follow)
    words.emplace_back("--follow");
  add("--run", options.command);
  if (job.check.runsTest() && options.command.empty())
    add("--test",
        job.check.kind == Check::Kind::LitTest ? job.check.path : job.finding->failure.test);
  if (origin.head.empty()) {
    add("--good", shortId(origin.good));
    if (!options.uncommitted)
      add("--bad", shortId(origin.firstBad.empty() ? origin.bad : origin.firstBad));
  }
  for (const std::string &argument : needsInput ? Strings() : origin.configuration.kept)
    words.push_back("--cmake-arg=" + argument);
  append(words, optionsAsGiven(common, options));
  return shellJoin(words);
}

} // namespace culprit
