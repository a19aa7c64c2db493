#include "explain/Causes.h"

#include "log/RunOutputs.h"

#include <array>

namespace culprit {
namespace {

constexpr std::array causes = {checkMissingLinkDependency, checkMissingRequires, checkCollision,
                               checkWrongTest, checkRegression};

} // namespace

const Failure &Blame::failure() const {
  const Failure *shown = experiment.failureIn(failing);
  return shown != nullptr ? *shown : experiment.failure;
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

Diagnosis explain(const Blame &blame) {
  for (const auto check : causes)
    if (auto diagnosis = check(blame))
      return *diagnosis;
  return {};
}

} // namespace culprit
