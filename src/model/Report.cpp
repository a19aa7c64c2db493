#include "culprit/model/Report.h"

namespace culprit {

std::vector<std::vector<size_t>> Report::groups() const {
  std::vector<Signature> signatures;
  signatures.reserve(findings.size());
  for (const Finding &finding : findings)
    signatures.push_back(finding.failure.signature);
  return groupByCause(signatures);
}

} // namespace culprit
