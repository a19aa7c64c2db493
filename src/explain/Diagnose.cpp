#include "explain/Causes.h"

#include "log/RunOutputs.h"

#include <array>

namespace culprit {
namespace {

constexpr std::array causes = {checkMissingLinkDependency, checkMissingRequires, checkCollision,
                               checkWrongTest, checkRegression};

} // namespace

const Failure &Conviction::failure() const {
  const Failure *shown = inquiry.failureIn(failing);
  return shown != nullptr ? *shown : inquiry.failure;
}

std::optional<std::pair<std::string, std::string>> outputsOf(const Trial &other,
                                                             const Conviction &conviction) {
  if (conviction.inquiry.check.kind != Check::Kind::LitTest ||
      conviction.failure().kind == FailureKind::Timeout)
    return std::nullopt;
  Prober &prober = conviction.inquiry.prober;
  const auto after = outputsByRunLine(prober.capture(conviction.failing), conviction.rules);
  const auto before = outputsByRunLine(prober.capture(other), conviction.rules);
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

Diagnosis diagnose(const Conviction &conviction) {
  for (const auto check : causes)
    if (auto diagnosis = check(conviction))
      return *diagnosis;
  return {};
}

} // namespace culprit
