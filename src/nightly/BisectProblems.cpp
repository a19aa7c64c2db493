#include "nightly/Night.h"

#include "bisect/BisectReport.h"
#include "culprit/support/Error.h"
#include "sys/Interrupt.h"
#include "triage/Analysis.h"

#include <fmt/core.h>

namespace culprit {
namespace {

bool needsBisection(const Finding &finding, const NightlyOptions &options) {
  if (!finding.problem || finding.problem->state > ProblemState::Ongoing)
    return false;
  const auto &verdict = finding.verdict;
  // It is not in the flaky state, so a verdict of "flaky" has been overtaken.
  return !verdict || verdict->status == Status::Interrupted || verdict->status == Status::Flaky ||
         (options.post && verdict->proof == Proof::Revert);
}

/// The reason where it was not finished, or "".
std::string bisectProblem(Night &night, Finding &finding) {
  const Problem &problem = finding.problem.value();
  if (!night.origins.contains(problem.id))
    return "it shows only in pull requests, which take 'culprit bisect --trust-pr'";
  Report report = {night.origins.at(problem.id), {{finding.failure}}};
  if (report.origin.bad.empty())
    return "its builds name no revision";
  BisectOptions options = {.input = {report.origin.url},
                           .search = night.options.search,
                           .build = night.options.build,
                           .extend = true};
  if (night.options.post)
    options.search.proof = "boundary";
  try {
    bisectReport(night.context, options, report);
  } catch (const Interrupted &interruption) {
    return interruption.what();
  } catch (const std::exception &error) {
    return error.what();
  }
  const auto &verdict = report.findings[0].verdict;
  if (!verdict)
    return join(report.notices, " ");
  finding.verdict = verdict;
  night.history.saveVerdict(problem.id, verdict);
  applyVerdict(finding);
  return verdict->status == Status::Interrupted ? join(verdict->notes, " ") : "";
}

} // namespace

void readProblems(Night &night) {
  constexpr size_t mostRead = 50;
  size_t read = 0;
  for (Finding &finding : night.report.findings) {
    const Problem &problem = finding.problem.value();
    if (problem.state > ProblemState::Flaky)
      continue;
    if (++read > mostRead) {
      night.sweep.leftOut.push_back(
          fmt::format("only the first {} problems were mapped to code", mostRead));
      break;
    }
    Report report = {night.origins.contains(problem.id) ? night.origins.at(problem.id) : Origin(),
                     {finding}};
    try {
      analyseWithWhatThereIs(night.context, {}, report);
      finding = report.findings[0];
      for (const std::string &notice : report.notices)
        addOnce(night.report.notices, notice);
    } catch (const Error &error) {
      night.sweep.leftOut.push_back(
          fmt::format("the code behind {}: {}", finding.failure.title(), error.what()));
    }
  }
}

void bisectProblems(Night &night) {
  const NightlyOptions &options = night.options;
  if (options.bisectBudget <= 0)
    return;
  const std::chrono::duration<double, std::ratio<60>> budget(options.bisectBudget);
  setDeadline(Clock::now() + std::chrono::duration_cast<Clock::duration>(budget));
  for (Finding &finding : night.report.findings) {
    if (!needsBisection(finding, options))
      continue;
    std::string why = wasSignalled() ? "interrupted" : "the time budget is used up";
    if (!night.context.repository)
      why = "there is no checkout; pass --repo";
    else if (!shouldStop())
      why = bisectProblem(night, finding);
    if (!why.empty())
      night.sweep.leftOut.push_back(
          fmt::format("the bisection of {}: {}", finding.failure.title(), why));
  }
  setDeadline(std::nullopt);
}

} // namespace culprit
