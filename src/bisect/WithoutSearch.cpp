#include "bisect/Steps.h"

#include <fmt/format.h>

namespace culprit {

std::optional<Verdict> verdictWithoutSearch(const Finding &finding, const BisectOptions &options,
                                            const CommitRange &range, const Rules &rules) {
  const SearchFlags &search = options.search;
  for (const Device &device : rules.devices)
    if (search.remote.empty() && device.tests.matches(finding.failure.test) &&
        !fs::exists(device.file))
      return Verdict{
          .status = Status::NotReproduced,
          .notes = {fmt::format(
              "The test needs {}, and this machine has none ({} is missing), so nothing was "
              "built. To bisect it on a worker that has one, pass --remote.",
              device.name, device.file)}};
  const bool wantsMore = options.fresh || options.findFix || options.dryRun || search.explain ||
                         search.reduce || search.narrow == "always";
  const auto &stored = finding.verdict;
  const bool answers = !wantsMore && stored &&
                       range.positionOf(stored->commits.at(0).id).value_or(0) > 0 &&
                       (search.proof != "boundary" || stored->proof != Proof::Revert);
  return answers ? stored : std::nullopt;
}

} // namespace culprit
