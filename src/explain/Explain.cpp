#include "explain/Explain.h"

#include "culprit/support/Error.h"
#include "explain/Causes.h"
#include "explain/Hunks.h"
#include "log/RunOutputs.h"
#include "sys/Progress.h"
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
  if (known && known->cause == Cause::StaleOutput)
    return {*known, [&blame] { return removeStaleOutput(blame); }};
  if (known && known->cause == Cause::Regression)
    return explainNumber(blame, *known);
  // Undoing the commit would only hide such a fault again.
  if (known)
    return {*known, [] { return Remedy(); }, /*wantsHunks=*/true};
  for (const auto check : causes)
    if (auto explanation = check(blame))
      return *explanation;
  return {};
}

void offerPatch(const Blame &blame, Remedy remedy, Explained &explained) {
  const bool isFirst = blame.learned.patches.empty();
  const CheckedPatch checked = checkPatch(blame, remedy.files);
  if (checked.breaks.empty()) {
    remedy.files = checked.files;
    explained.patchChecks = checked.checks;
    if (blame.experiment.question.threshold && !remedy.files.empty())
      explained.patchValue = numberWithPatch(blame, remedy.files);
  } else {
    remedy = {{},
              fmt::format("The patch that was tried ends this failure, but breaks {}.",
                          shorten(join(checked.breaks, ", "), 400))};
    explained.patchBreaks = checked.breaks;
  }
  savePatch(remedy, {blame.repository(), blame.trials.range.bad().id},
            blame.trials.range.changer(blame.position).id, blame.options.results, explained);
  if (isFirst && !explained.patch.empty())
    announce("patch: " + shellJoin({"git", "apply", explained.patchFile}));
}

void goBeyondCause(const Blame &blame, const SettledCause &settled, Explained &explained) {
  const Cause cause = settled.diagnosis.cause;
  // These two need the tools of the proof, which later builds may push out.
  if (!blame.trials.range.isBackwards())
    findOtherBrokenTests(blame, explained);
  if (blame.options.reduces && blame.trials.check.command.empty())
    reduceInput(blame, explained);
  offerPatch(blame,
             settled.remedy ? settled.remedy() : narrow(blame, /*wantsPatch=*/true, explained),
             explained);
  if (cause == Cause::Regression && !explained.patchBreaks.empty())
    explained.diagnosis.value().fix = adviceOnRegression(blame, /*mayRevert=*/false);
  // A collision's own patch has updated its test already.
  const bool mayBeIntended =
      cause == Cause::Regression || (cause == Cause::Collision && !explained.alsoBreaks.empty());
  if (mayBeIntended && blame.trials.check.hasTestFile() && !blame.trials.isPinned() &&
      blame.failure().kind == FailureKind::FileCheck && blame.proof != Proof::Added &&
      blame.difference == 1)
    updateBrokenTests(blame, explained);
  if (settled.wantsHunks)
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
