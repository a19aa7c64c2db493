#include "culprit/model/Report.h"

namespace culprit {
namespace {

bool blameTheSame(const Verdict &left, const Verdict &right) {
  return left.status == right.status && std::ranges::equal(left.commits, right.commits, {},
                                                           &CommitSummary::id, &CommitSummary::id);
}

} // namespace

std::vector<std::vector<size_t>> Report::groups() const {
  if (ofProblems) {
    std::vector<std::vector<size_t>> alone(findings.size());
    for (size_t index = 0; index < alone.size(); ++index)
      alone[index] = {index};
    return alone;
  }
  std::vector<Signature> signatures;
  signatures.reserve(findings.size());
  for (const Finding &finding : findings)
    signatures.push_back(finding.failure.signature);
  // Failures that read the same are one problem only until their verdicts differ.
  std::vector<std::vector<size_t>> groups;
  for (const std::vector<size_t> &alike : groupByCause(signatures)) {
    const std::ptrdiff_t first = std::ssize(groups);
    for (const size_t index : alike) {
      const auto own = std::find_if(groups.begin() + first, groups.end(), [&](const auto &group) {
        const auto &verdict = findings[index].verdict;
        const auto &leading = findings[group[0]].verdict;
        return !verdict || !leading || blameTheSame(*verdict, *leading);
      });
      (own != groups.end() ? *own : groups.emplace_back()).push_back(index);
    }
  }
  return groups;
}

} // namespace culprit
