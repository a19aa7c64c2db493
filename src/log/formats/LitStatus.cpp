// Results that lit itself decides: timeouts, unexpected passes and tests that it could not run.

#include "log/formats/Formats.h"

namespace culprit {
namespace {

std::string whyUnresolved(const Evidence &evidence) {
  static const Regex exception(R"(^[\w.]+(?:Error|Exception)\b.*)");
  if (const Match match = evidence.find(exception))
    return match.str(0);
  const auto first =
      std::ranges::find_if(evidence.output, [](auto &line) { return !line.empty(); });
  return first == evidence.output.end() ? "" : *first;
}

bool readLitStatus(const Evidence &evidence, Failure &failure) {
  // JUnit files and premerge comments do not give lit's result code.
  static const Regex unresolved(
      R"(^(?:Test has (?:no|unterminated) .*[Rr][Uu][Nn]|Exception during script execution|)"
      R"(in (?:REQUIRES|UNSUPPORTED|XFAIL): directive|# shell parser error))");
  if (failure.kind == FailureKind::Timeout || !evidence.timeout.empty()) {
    setKind(failure, FailureKind::Timeout);
    failure.message = evidence.timeout;
  } else if (failure.kind == FailureKind::Unresolved ||
             (evidence.exitCode.empty() && evidence.find(unresolved))) {
    setKind(failure, FailureKind::Unresolved);
    failure.message = whyUnresolved(evidence);
    readTraceback(evidence.output, evidence.context, failure);
  } else if (failure.kind == FailureKind::XPass ||
             (evidence.kind == Block::Kind::Test && evidence.exitCode == "0")) {
    setKind(failure, FailureKind::XPass);
  } else {
    return false;
  }
  return true;
}

} // namespace

const Format litStatusFormat = {
    "Exception during script execution|Reached timeout of \\d|command reached timeout: True",
    readLitStatus};

} // namespace culprit
