// Failures whose wording rules/logs.toml knows.

#include "log/formats/Formats.h"

#include <climits>

namespace culprit {
namespace {

std::string withGroups(std::string_view text, const Match &match) {
  std::string filled;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && at + 1 < text.size() && isDigit(text[at + 1]))
      filled += match[text[++at] - '0'];
    else
      filled += text[at];
  }
  return filled;
}

bool readWordings(const Evidence &evidence, Failure &failure) {
  const std::string text = join(evidence.output, "\n");
  for (const Wording &wording : evidence.context.rules.errors) {
    if (!readWording(wording, text, evidence, failure))
      continue;
    setKind(failure, wording.compile ? FailureKind::Compile : FailureKind::ExitCode);
    failure.signature.add("target", stem(failure.target));
    failure.signature.add("file", baseName(failure.file));
    failure.signature.add("message", failure.cut ? "" : stableShape(failure.message));
    return true;
  }
  return false;
}

} // namespace

bool readWording(const Wording &wording, std::string_view text, const Evidence &evidence,
                 Failure &failure) {
  const Match match = wording.pattern.search(text);
  if (!match || (wording.unless && evidence.find(*wording.unless)))
    return false;
  failure.message = withGroups(wording.message, match);
  failure.file = bestPath(withGroups(wording.file, match), evidence.context);
  failure.line =
      static_cast<int>(std::min<std::int64_t>(toNumber(withGroups(wording.line, match)), INT_MAX));
  return true;
}

const Format toolErrorFormat = {"", readWordings};

} // namespace culprit
