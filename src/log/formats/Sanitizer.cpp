// Reports of AddressSanitizer and its relatives.

#include "log/formats/Formats.h"

#include <fmt/format.h>

namespace culprit {
namespace {

bool readSanitizer(const Evidence &evidence, Failure &failure) {
  static const Regex report(
      R"((?:ERROR|WARNING|SUMMARY): (\w+Sanitizer): +((?:data race|[\w-]+)))");
  static const Regex undefined(R"(^(\S.*?):(\d+)(?::\d+)?: runtime error: (.*))");
  const Strings lines = linesThatMayShowCrash(evidence);
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (const Match match = undefined.search(*line)) {
      failure.file = bestPath(match[1], evidence.context);
      failure.line = match.number(2);
      failure.message = fmt::format("UndefinedBehaviorSanitizer: {}", match[3]);
      failure.signature.add("error", "undefined-behavior");
      failure.signature.add("message", stableShape(match[3]));
      failure.signature.add("file", baseName(failure.file));
    } else if (const Match named = report.search(*line)) {
      // A leak's first line says "detected memory leaks", and its summary a number of bytes.
      const bool leak = contains(*line, "leak");
      const std::string_view error = leak ? "leak" : named[2];
      failure.message = fmt::format("{}: {}", named[1], error);
      failure.signature.add("error", error);
    } else {
      continue;
    }
    setKind(failure, FailureKind::Sanitizer);
    const std::string innermost = readStack(Strings(line, lines.end()), evidence.context, failure);
    if (failure.file.empty() && !failure.frames.empty()) {
      failure.signature.add("frame", innermost);
      failure.file = failure.frames[0].file;
      failure.line = failure.frames[0].line;
    }
    failure.unitTest = runningCase(evidence);
    return true;
  }
  return false;
}

} // namespace

const Format sanitizerFormat = {"Sanitizer: |runtime error: ", readSanitizer};

} // namespace culprit
