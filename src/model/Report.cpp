#include "culprit/model/Report.h"

namespace culprit {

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
  return groupByCause(signatures);
}

} // namespace culprit
