#include "explain/Explain.h"

#include "culprit/support/Error.h"
#include "explain/Causes.h"
#include "explain/Hunks.h"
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

SettledCause causeOf(const Blame &blame, const std::optional<Diagnosis> &known) {
  if (blame.trials.range.isBackwards())
    return explainFix(blame);
  if (known)
    return {*known, [&blame] { return removeStaleOutput(blame); }};
  for (const auto check : causes)
    if (auto explanation = check(blame))
      return *explanation;
  return {};
}

void goBeyondCause(const Blame &blame, const SettledCause &cause, Explained &explained) {
  // These two need the tools of the proof, which later builds may push out.
  if (blame.options.runsNeighbours && !blame.trials.range.isBackwards())
    explained.alsoBreaks = brokenNeighbours(blame);
  if (blame.options.reduces)
    reduceInput(blame, explained);
  savePatch(cause.remedy ? cause.remedy() : narrow(blame, /*wantsPatch=*/true, explained),
            {blame.repository(), blame.trials.range.bad().id},
            blame.trials.range.changer(blame.position).id, blame.options.results, explained);
  if (cause.diagnosis.cause == Cause::Collision)
    narrow(blame, /*wantsPatch=*/false, explained);
}

} // namespace

const Failure &Blame::failure() const {
  const Failure *shown = experiment.failureIn(failing);
  return shown != nullptr ? *shown : experiment.question.failure;
}

LitTest Blame::testOf(const Trial &trial) const {
  const std::string &path = trial.check.path;
  const Overlay files = filesOf(repository(), trial.source).value_or(Overlay());
  const auto text =
      files.contains(path) ? files.at(path) : contentAt(repository(), trial.source.commit, path);
  return LitTest::parse(path, text.value_or(FileContent()).text);
}

std::optional<std::pair<std::string, std::string>> outputsOf(const Trial &other,
                                                             const Blame &blame) {
  if (!blame.trials.check.hasTestFile() || blame.failure().kind == FailureKind::Timeout)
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

Explained explain(const Blame &blame, const std::optional<Diagnosis> &known) {
  const SettledCause cause = causeOf(blame, known);
  Explained explained = {{cause.diagnosis}};
  const auto cutShort = [&](const std::exception &error) {
    explained.notes.push_back(
        fmt::format("The search for the guilty lines and a patch stopped: {}. "
                    "The same command goes on with it.",
                    error.what()));
  };
  try {
    goBeyondCause(blame, cause, explained);
  } catch (const Interrupted &interruption) {
    cutShort(interruption);
  } catch (const MachineTrouble &trouble) {
    cutShort(trouble);
  }
  return explained;
}

} // namespace culprit
