// For a command: on to its file, the pass and the function, with the tools of the two sides.

#include "bisect/Stages.h"

#include "bisect/isolate/Isolate.h"
#include "run/TestRunner.h"

namespace culprit {
namespace {

/// The bin folder of the trial, with the tools that run single passes in it too. It is empty where
/// the executor has none to give.
fs::path toolsFor(const Case &at, Trial trial, const std::string &more) {
  // The user's command is not run again: it is there for the tools that it needs.
  trial.check.target = more;
  trial.check.command = "exit 125; " + trial.check.command;
  trial.check.measure.clear();
  trial.capture = Capture::Output;
  const std::string tools = at.experiment.runNow({trial}).front().tools;
  return tools.empty() ? fs::path() : binFolderOf(tools);
}

/// The nearest states around the candidates that have been seen to pass and to fail.
std::optional<std::pair<Trial, Trial>> sidesOf(const Case &at) {
  const auto &[trials, conclusion, change] = *at.latest;
  const std::vector<size_t> &positions = conclusion.result.positions;
  if (at.ended(Status::Found))
    return std::pair(conclusion.passing, conclusion.failing);
  if (!at.ended(Status::Ambiguous) || positions.empty() || change)
    return std::nullopt;
  size_t passing = positions.front() - 1;
  size_t failing = positions.back();
  while (passing > 0 && at.experiment.lookUp(trials.at(passing)) != Outcome::Good)
    --passing;
  while (failing < trials.range.size() && at.experiment.lookUp(trials.at(failing)) != Outcome::Bad)
    ++failing;
  return std::pair(trials.at(passing), trials.at(failing));
}

StageResult isolate(const Case &at) {
  const Request &request = at.request;
  const Conclusion &conclusion = at.latest->conclusion;
  Compilers compilers = {request.context,
                         at.options(),
                         at.job.check,
                         at.experiment.question.failure,
                         conclusion.result.difference == 1,
                         at.latest->change};
  const auto sides = sidesOf(at);
  if (!sides) {
    const fs::path tools =
        at.options().isolate
            ? toolsFor(at, at.latest->trials.at(at.latest->trials.range.size()), "")
            : "";
    compilers.tools = {tools, tools};
    if (!tools.empty())
      requireCompiling(compilers);
    return {};
  }
  const Tree &tree = compilers.tree.emplace(Tree{request.repository, sides->second.source.commit});
  const bool reduces = at.options().search.reduce;
  std::string more = compilers.change && !reduces ? "" : "opt llc";
  if (const std::string &user = at.options().buildDirectory;
      reduces &&
      findReducer({user.empty() ? "" : fs::path(user) / "bin"}, majorVersionOf(tree)).empty())
    more += " llvm-reduce";
  compilers.tools = {toolsFor(at, sides->first, more), toolsFor(at, sides->second, more)};
  if (compilers.tools[0].empty() || compilers.tools[1].empty())
    return {};
  const Insight insight = lookInside(compilers, conclusion.diagnosis);
  const auto search = std::make_shared<Searched>(*at.latest);
  search->conclusion.diagnosis = insight.diagnosis ? insight.diagnosis : conclusion.diagnosis;
  return {search, [insight](Verdict &verdict) { insight.addTo(verdict); }};
}

bool mayIsolate(const Case &at) {
  const ProbeRecord *first =
      at.experiment.records().empty() ? nullptr : at.experiment.records().data();
  return at.latest && wantsInsight(at.options(), at.job.check, at.experiment.question.failure,
                                   first != nullptr ? first->testSeconds / first->runs : 0);
}

} // namespace

constexpr Stage isolateStage = {mayIsolate, isolate};

} // namespace culprit
