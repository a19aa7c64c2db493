// A pull request comment as the mailing lists and GitHub's notifications copy it.

#include "log/envelopes/Envelopes.h"

namespace culprit {
namespace {

bool readMailingList(std::string_view line, EnvelopeState & /*state*/, Collector &collector) {
  static const Regex number(
      R"(\(PR #(\d+)\)$|^<?https://github\.com/[\w.-]+/[\w.-]+/pull/(\d+)(?:#\S*)?>?$)");
  const Match match = number.search(line);
  if (match && collector.log.origin.pullRequest == 0)
    collector.log.origin.pullRequest = match.number(1) + match.number(2);
  return static_cast<bool>(match);
}

} // namespace

const Envelope mailingListEnvelope = {R"(\(PR #\d|/pull/\d)", readMailingList};

} // namespace culprit
