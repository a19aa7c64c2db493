#include "cli/Analysis.h"

#include "locate/Hints.h"
#include "locate/Maintainers.h"
#include "locate/Suspects.h"
#include "probe/Reproduce.h"

#include <fmt/core.h>

namespace culprit {

void analyse(const Context &context, const Tree *tree, const CommitRange *range, Report &report,
             const std::optional<std::string> &pinned) {
  // A broken tree fails thousands of tests, and the first few say all there is to say.
  constexpr size_t mostMapped = 200;
  constexpr size_t mostRanked = 25;
  constexpr size_t filesListed = 10;
  const Rules &rules = context.rules;
  Mapper mapper(rules, tree != nullptr ? std::optional(*tree) : std::nullopt, context.indexCache());
  std::vector<size_t> order;
  const auto groups = report.groups();
  for (const bool leaders : {true, false})
    for (const std::vector<size_t> &group : groups)
      order.insert(order.end(), group.begin() + (leaders ? 0 : 1),
                   leaders ? group.begin() + 1 : group.end());
  if (order.size() > mostMapped || (range != nullptr && groups.size() > mostRanked))
    report.notices.push_back(fmt::format(
        "Only the first {} failures were mapped to code, and the first {} got suspects.",
        mostMapped, mostRanked));

  for (size_t rank = 0; rank < std::min(order.size(), mostMapped); ++rank) {
    Finding &finding = report.findings[order[rank]];
    if (finding.failure.kind == FailureKind::Infra)
      continue;
    if (tree != nullptr)
      placeInTree(finding.failure, *tree);
    Subject subject = subjectOf(finding.failure, tree, rules);
    if (pinned) {
      subject.test = LitTest::parse(subject.test.path, *pinned);
      subject.pinned = true;
    }
    finding.implementation = mapper.map(subject, filesListed);
    finding.generatedBy = subject.test.generatedBy;
    finding.reproduce = reproductionCommand(finding.failure, subject.test,
                                            report.origin.configuration, tree, rules);
    if (tree != nullptr)
      finding.maintainers = maintainersOf(finding.implementation, *tree);
    const CommitRange *ranked = tree != nullptr && rank < mostRanked ? range : nullptr;
    if (ranked != nullptr) {
      finding.suspects =
          weighSuspects(gatherClues(subject, *ranked, *tree, rules, mapper), *ranked);
      std::ranges::stable_sort(finding.suspects, std::greater(), &Suspect::probability);
    }
    finding.hints = hintsFor({subject, finding.failure, report.origin, rules, tree,
                              mapper.indexFor(subject), ranked, finding.suspects});
  }
}

} // namespace culprit
