#include "explain/Explain.h"

#include "culprit/support/Error.h"
#include "explain/Causes.h"
#include "explain/Narrow.h"
#include "log/RunOutputs.h"
#include "text/Display.h"

#include <fmt/format.h>

#include <array>

namespace culprit {
namespace {

constexpr std::array causes = {checkMissingLinkDependency,
                               checkMissingRequires,
                               checkFragilePath,
                               checkWritesToSource,
                               checkNondeterminism,
                               checkMissingBuildDependency,
                               checkPlatform,
                               checkConfiguration,
                               checkCollision,
                               checkWrongTest,
                               checkRegression};

Explanation causeOf(const Blame &blame, const Verdict &verdict) {
  if (blame.trials.range.isBackwards())
    return explainFix(blame);
  if (verdict.diagnosis)
    return {*verdict.diagnosis, [&blame] { return removeStaleOutput(blame); }};
  for (const auto check : causes)
    if (auto explanation = check(blame))
      return *explanation;
  return {};
}

void savePatch(const Blame &blame, const Remedy &remedy, Verdict &verdict) {
  savePatch(remedy, {blame.repository(), blame.trials.range.bad().id}, blame.options.results,
            verdict);
}

void goBeyondCause(const Blame &blame, const Explanation &explanation, Verdict &verdict) {
  // These two need the tools of the proof, which later builds may push out.
  if (blame.options.runsNeighbours && !blame.trials.range.isBackwards())
    verdict.alsoBreaks = brokenNeighbours(blame);
  if (blame.options.reduces)
    reduceInput(blame, verdict);
  if (explanation.remedy)
    savePatch(blame, explanation.remedy(), verdict);
  if (!explanation.remedy)
    savePatch(blame, narrow(blame, /*wantsPatch=*/true, verdict), verdict);
  else if (explanation.diagnosis.cause == Cause::Collision)
    narrow(blame, /*wantsPatch=*/false, verdict);
}

} // namespace

const Failure &Blame::failure() const {
  const Failure *shown = experiment.failureIn(failing);
  return shown != nullptr ? *shown : experiment.failure;
}

LitTest Blame::testOf(const Trial &trial) const {
  const std::string &path = trial.check.path;
  const auto own = trial.testFiles.find(path);
  return LitTest::parse(path, own != trial.testFiles.end() && own->second
                                  ? own->second->text
                                  : repository().read(trial.source.commit, path).value_or(""));
}

std::optional<std::pair<std::string, std::string>> outputsOf(const Trial &other,
                                                             const Blame &blame) {
  if (blame.trials.check.kind != Check::Kind::LitTest ||
      blame.failure().kind == FailureKind::Timeout)
    return std::nullopt;
  const auto after = outputsByRunLine(blame.experiment.capture(blame.failing).output, blame.rules);
  const auto before = outputsByRunLine(blame.experiment.capture(other).output, blame.rules);
  if (after.empty())
    return std::nullopt;
  // lit stops at the line that fails.
  const auto same = std::ranges::find(before, after.back().command, &RunOutput::command);
  if (same != before.end())
    return std::pair(same->text, after.back().text);
  if (after.size() <= before.size())
    return std::pair(before[after.size() - 1].text, after.back().text);
  return std::nullopt;
}

void explain(const Blame &blame, Verdict &verdict) {
  const Explanation explanation = causeOf(blame, verdict);
  verdict.diagnosis = explanation.diagnosis;
  const auto cutShort = [&](const std::exception &error) {
    verdict.notes.push_back(fmt::format("The search for the guilty lines and a patch stopped: {}. "
                                        "The same command goes on with it.",
                                        error.what()));
  };
  try {
    goBeyondCause(blame, explanation, verdict);
  } catch (const Interrupted &interruption) {
    cutShort(interruption);
  } catch (const MachineTrouble &trouble) {
    cutShort(trouble);
  }
}

} // namespace culprit
