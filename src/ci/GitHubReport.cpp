#include "ci/GitHub.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::string authorOf(const Json &comment) { return textOf(member(comment, "user"), "login"); }

bool isBuildbotComment(const Json &comment) {
  return authorOf(comment) == "llvm-ci" &&
         contains(textOf(comment, "body"), "has detected a new failure");
}

bool isPremergeComment(const Json &comment) {
  return authorOf(comment) == "github-actions[bot]" &&
         contains(textOf(comment, "body"), "PREMERGE ADVISOR COMMENT");
}

class Reader {
public:
  Reader(const GitHubUrl &url, const std::string &api, const fs::path &workDirectory,
         const Rules &rules)
      : url(url), github(api, url.repository), logs(rules),
        cache(workDirectory / "downloads-v1" / digest({api, url.repository})) {}

  GitHubReport read() {
    if (url.job != 0)
      readJob(github.get(fmt::format("actions/jobs/{}", url.job), fmt::format("job {}", url.job)));
    else if (url.run != 0)
      readRun(github.get(fmt::format("actions/runs/{}", url.run), fmt::format("run {}", url.run)));
    else
      readPullRequest();

    GitHubReport report = {logs.finish(), fromBuildbot, commentNotices};
    Origin &origin = report.log.origin;
    report.log.recognised |= passed;
    append(report.log.notices, notices);
    append(report.log.notices, commentNotices);
    if (url.pullRequest != 0)
      origin.pullRequest = url.pullRequest;
    if (origin.url.empty())
      origin.url = page;
    if (!jobName.empty())
      origin.builder = jobName;
    if (origin.bad.empty() && !origin.premerge)
      origin.bad = testedCommit;
    return report;
  }

private:
  /// A finished job's log and an artifact never change.
  void readKept(const std::string &path, const std::string &what) {
    const fs::path file = cache / digest({path});
    if (!fs::exists(file))
      writeFile(file, github.download(path, what));
    logs.read(bytesOfFile(file));
  }

  bool readArtifacts(std::int64_t run) {
    bool any = false;
    for (const Json &artifact : github.list(fmt::format("actions/runs/{}/artifacts", run),
                                            "artifacts", "the run's artifacts")) {
      const std::string what = fmt::format("the artifact '{}'", textOf(artifact, "name"));
      if (!textOf(artifact, "name").starts_with("Premerge Artifacts"))
        continue;
      try {
        if (flagOf(artifact, "expired"))
          throw Error(what + " has expired");
        readKept(fmt::format("actions/artifacts/{}/zip", numberOf(artifact, "id")), what);
        any = true;
      } catch (const Error &error) {
        problems.emplace_back(error.what());
      }
    }
    return any;
  }

  void readJob(const Json &job) {
    const std::string name = textOf(job, "name");
    if (textOf(job, "status") != "completed")
      throw Error(fmt::format("the job '{}' is still running; wait until it has finished", name));
    if (jobName.empty()) {
      jobName = name;
      page = textOf(job, "html_url");
    }
    if (testedCommit.empty())
      testedCommit = textOf(job, "head_sha");
    try {
      readKept(fmt::format("actions/jobs/{}/logs", numberOf(job, "id")),
               fmt::format("the log of '{}'", name));
      passed |= textOf(job, "conclusion") == "success";
    } catch (const Unreachable &) {
      throw;
    } catch (const Error &error) {
      problems = {error.what()};
      if (!readArtifacts(numberOf(job, "run_id")))
        throw Error(join(problems, "; also, "));
      notices.push_back(
          fmt::format("Only the run's artifacts were read, because {}.", error.what()));
    }
  }

  void readRun(const Json &run) {
    const std::int64_t id = numberOf(run, "id");
    const std::string path = url.attempt > 0
                                 ? fmt::format("actions/runs/{}/attempts/{}/jobs", id, url.attempt)
                                 : fmt::format("actions/runs/{}/jobs", id);
    bool failed = false;
    for (const Json &job : github.list(path, "jobs", "the run's jobs")) {
      if (const std::string conclusion = textOf(job, "conclusion");
          conclusion == "failure" || conclusion == "timed_out") {
        readJob(job);
        failed = true;
      }
    }
    if (!failed && textOf(run, "status") != "completed")
      throw Error(fmt::format(
          "run {} is still running, and no job has failed; wait until it has finished", id));
    if (!failed && textOf(run, "conclusion") == "cancelled")
      throw Error(fmt::format("run {} was cancelled; use the run that replaced it", id));
    passed = !failed;
  }

  /// Closing or merging a pull request starts a run whose jobs are all skipped.
  Json latestPremergeRun(const std::string &head) {
    std::vector<Json> runs =
        github.list("actions/workflows/premerge.yaml/runs?head_sha=" + escapeForUrl(head),
                    "workflow_runs", "the premerge runs");
    std::ranges::sort(runs, std::greater(), [](const Json &run) { return numberOf(run, "id"); });
    const auto wasSkipped = [](const Json &one) { return textOf(one, "conclusion") == "skipped"; };
    for (const Json &run : runs) {
      if (textOf(run, "head_sha") != head || wasSkipped(run))
        continue;
      const auto jobs = textOf(run, "conclusion") == "success" && runs.size() > 1
                            ? github.list(fmt::format("actions/runs/{}/jobs", numberOf(run, "id")),
                                          "jobs", "the run's jobs")
                            : std::vector<Json>();
      if (jobs.empty() || !std::ranges::all_of(jobs, wasSkipped))
        return run;
    }
    return {};
  }

  /// A comment is edited in place and names no run, so the run itself is the better source.
  void readPremerge(const Json &pull, std::vector<Json> comments) {
    const std::string head = textOf(member(pull, "head"), "sha");
    Json latest;
    std::string problem = "no premerge run has tested the pull request's head";
    try {
      latest = latestPremergeRun(head);
      if (!latest.is_null()) {
        readRun(latest);
        problem.clear();
      }
    } catch (const Error &error) {
      problem = error.what();
    }
    const auto isStale = [&](const Json &comment) {
      return textOf(comment, "updated_at") < textOf(latest, "created_at");
    };
    if (std::ranges::any_of(comments, isStale))
      commentNotices.push_back(
          fmt::format("The premerge comment is stale: it is older than the latest run{}.",
                      problem.empty() ? ", and was not read" : ""));
    if (problem.empty())
      std::erase_if(comments, isStale);
    else if (comments.empty())
      throw Error(fmt::format("pull request #{} has no comment from a bot to read, and {}",
                              url.pullRequest, problem));
    else
      commentNotices.push_back(fmt::format("Only the comment was read, because {}.", problem));
    for (const Json &comment : comments)
      logs.read(bytesOf(textOf(comment, "body")));
  }

  void readPullRequest() {
    const std::string name = fmt::format("pull request #{}", url.pullRequest);
    const Json pull = github.get(fmt::format("pulls/{}", url.pullRequest), name);
    page = fmt::format("{}/{}/pull/{}", url.site, url.repository, url.pullRequest);
    // While it is open, this is a test merge that may have moved since.
    if (flagOf(pull, "merged"))
      testedCommit = textOf(pull, "merge_commit_sha");
    std::vector<Json> comments =
        url.comment != 0
            ? std::vector<Json>(
                  1, github.get(fmt::format("issues/comments/{}", url.comment), "that comment"))
            : github.list(fmt::format("issues/{}/comments", url.pullRequest), "",
                          "the comments of " + name);
    const auto newest = std::find_if(comments.rbegin(), comments.rend(), isBuildbotComment);
    if (newest != comments.rend() || (url.comment != 0 && !isPremergeComment(comments[0]))) {
      fromBuildbot = newest != comments.rend();
      logs.read(bytesOf(textOf(fromBuildbot ? *newest : comments[0], "body")));
      if (const auto count = std::ranges::count_if(comments, isBuildbotComment); count > 1)
        commentNotices.push_back(fmt::format(
            "This is the newest of {} from Buildbot; to read another one, give that comment's URL.",
            countOf(count, "comment")));
      return;
    }
    std::erase_if(comments, [](const Json &comment) { return !isPremergeComment(comment); });
    readPremerge(pull, std::move(comments));
  }

  const GitHubUrl &url;
  GitHub github;
  LogReader logs;
  fs::path cache;
  Strings notices;
  Strings commentNotices;
  Strings problems;
  std::string page;
  std::string jobName;
  std::string testedCommit;
  bool fromBuildbot = false;
  bool passed = false;
};

} // namespace

GitHubReport readGitHubUrl(const GitHubUrl &url, const std::string &api,
                           const fs::path &workDirectory, const Rules &rules) {
  if (api.empty() && url.site != "https://github.com" && url.site != "https://www.github.com")
    throw Error(fmt::format("{} is not github.com; pass --github-api with the address of its API",
                            url.site));
  return Reader(url, api, workDirectory, rules).read();
}

} // namespace culprit
