#include "nightly/Nightly.h"

#include "history/Recall.h"
#include "report/Document.h"
#include "sys/Interrupt.h"
#include "sys/Progress.h"

namespace culprit {
namespace {

Report reportOf(const Night &night) {
  Report report = night.report;
  report.ofProblems = true;
  report.repositoryUrl = "https://github.com/" + night.options.githubRepository;
  for (Finding &finding : report.findings)
    bringUpToDate(night.context, finding);
  sortByImpact(report.findings);
  const auto fixed = std::ranges::find_if(report.findings, [](const Finding &finding) {
    return finding.problem && finding.problem->state == ProblemState::Fixed;
  });
  Sweep &sweep = report.sweep.emplace(night.sweep);
  sweep.fixed.assign(fixed, report.findings.end());
  std::ranges::sort(sweep.leftOut);
  report.findings.erase(fixed, report.findings.end());
  return report;
}

void writeFiles(const Report &report, const fs::path &out) {
  if (out.empty())
    return;
  writeFile(out / "report.json", render(report, ReportFormat::Json));
  writeFile(out / "report.md", render(report, ReportFormat::Markdown));
  writeFile(out / "index.html", render(report, ReportFormat::Html));
}

void saveStandings(Night &night) {
  std::vector<Problem> problems;
  for (const Finding &finding : night.report.findings)
    if (finding.problem)
      problems.push_back(*finding.problem);
  night.history.saveStandings(problems);
}

bool failsOn(const std::string &which, const Report &report) {
  return which != "never" && std::ranges::any_of(report.findings, [&](const Finding &finding) {
           const ProblemState worst = which == "new" ? ProblemState::New : ProblemState::Ongoing;
           return finding.problem && finding.problem->state <= worst &&
                  !finding.problem->mark.silences();
         });
}

} // namespace

bool runNight(const Context &context, const NightlyOptions &options,
              const std::function<void(const Report &)> &print) {
  if (options.master.empty() && options.logs.empty())
    throw Error("nightly needs --buildbot or --logs; see 'culprit nightly --help'");
  checkPosting(options);
  if (!options.out.empty())
    makeDirectories(options.out);
  const fs::path file = awaitHistory(context, options.database);
  const FileLock lock(lockOfHistory(file));
  lock.acquire(file);
  History history(file);

  Night night = {context, options, history, {}, {std::time(nullptr)}};
  sweepSources(night);
  saveStandings(night);
  readProblems(night);
  // The bisections may take hours, or be killed.
  writeFiles(reportOf(night), options.out);
  bisectProblems(night);
  if (options.post && !wasSignalled())
    postComments(night);
  saveStandings(night);

  const Report report = reportOf(night);
  writeFiles(report, options.out);
  if (const std::string summary = environmentValue("GITHUB_STEP_SUMMARY"); !summary.empty())
    appendDurably(summary, toMarkdown(describe(report).withLinks(), /*mostBytes=*/1'000'000));
  print(report);
  // Last of all: what a killed or interrupted run found is still new to the next.
  if (!wasSignalled()) {
    history.markReported();
    history.prune(night.sweep.time, options.keepDays);
  }
  if (!options.out.empty())
    announce("the page is " + (fs::path(options.out) / "index.html").string());
  return !wasSignalled() && !failsOn(options.failOn, report);
}

} // namespace culprit
