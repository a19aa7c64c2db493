#include "explain/Diagnose.h"

#include "text/Display.h"

#include <fmt/core.h>

namespace culprit {
namespace {

bool failsAfter(Inquiry &inquiry, size_t position, size_t earlier) {
  if (inquiry.testAt(earlier).empty() || inquiry.testAt(position).empty())
    return false;
  Trial trial = inquiry.trialAt(position);
  trial.after = std::make_shared<const Trial>(inquiry.trialAt(earlier));
  trial.experiment = fmt::format("after {}'s test", shortId(trial.after->commit));
  return inquiry.observeSteadily(trial) == Outcome::Bad;
}

bool replays(Inquiry &inquiry, size_t position) {
  return failsAfter(inquiry, position, position - 1) &&
         inquiry.observeSteadily(inquiry.trialAt(position)) == Outcome::Good;
}

/// The commit that stopped writing what the bad end trips over.
size_t bisectLeftovers(Inquiry &inquiry) {
  size_t leaves = 0;
  size_t leavesNothing = inquiry.range.size();
  while (leavesNothing - leaves > 1) {
    const size_t middle = (leaves + leavesNothing) / 2;
    (failsAfter(inquiry, inquiry.range.size(), middle) ? leaves : leavesNothing) = middle;
  }
  return leavesNothing;
}

Diagnosis describe(Inquiry &inquiry, size_t position) {
  const fs::path older = inquiry.prober.leftovers(inquiry.trialAt(position - 1));
  const fs::path newer = inquiry.prober.leftovers(inquiry.trialAt(position));
  Strings files;
  for (const auto &entry : fs::recursive_directory_iterator(older))
    if (const fs::path name = entry.path().lexically_relative(older); !fs::exists(newer / name))
      files.push_back("Output/" + name.string());
  std::ranges::sort(files);
  return {Cause::StaleOutput,
          fmt::format("The test passes on a clean Output/, and fails once its parent's version has "
                      "run there{}. lit keeps that folder, so only incremental bots fail.",
                      files.empty() ? "" : " and left " + shorten(join(files, ", "), 300)),
          fmt::format("Start {} with 'RUN: rm -rf %t*'.", inquiry.testAt(position))};
}

} // namespace

std::optional<StaleOutput> findStaleOutput(Inquiry &inquiry) {
  const size_t last = inquiry.range.size();
  if (inquiry.check.kind != Check::Kind::LitTest || !contains(toLower(inquiry.test.text), "%t") ||
      !failsAfter(inquiry, last, 0))
    return std::nullopt;
  for (size_t position = 1; position <= last; ++position)
    if (inquiry.changesTest(position) && replays(inquiry, position))
      return StaleOutput{position, describe(inquiry, position)};
  if (const size_t position = bisectLeftovers(inquiry); replays(inquiry, position))
    return StaleOutput{position, describe(inquiry, position)};
  return StaleOutput{0,
                     {Cause::StaleOutput,
                      "The test passes on a clean Output/, and fails once the good revision's "
                      "version has run there; no single commit shows that against its parent.",
                      fmt::format("Start {} with 'RUN: rm -rf %t*'.", inquiry.check.path)}};
}

} // namespace culprit
