// The comments of LLVM's code format and lint checks: clang-format, darker, the undef deprecator
// and clang-tidy.

#include "log/envelopes/Envelopes.h"

#include "log/Limits.h"
#include "log/formats/Formats.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

bool readFileName(std::string_view line, EnvelopeState &state) {
  static const Regex inDiff(R"(^(?:diff --git a/|--- (?:a/)?)(\S+/\S+))");
  static const Regex inList(R"(^(?:[-*] +)?([\w.+-]+(?:/[\w.+-]+)+)$)");
  static const Regex inWarning(R"(^(\S+?):(\d+):\d+: (?:warning|error): (.*))");
  constexpr size_t mostFiles = 20;
  const bool listsFiles = contains(state.formatter, "undef");
  Match match = (listsFiles ? inList : inDiff).search(line);
  if (!match)
    match = inWarning.search(line);
  if (!match || match[1] == "/dev/null")
    return line.starts_with('+') || line.starts_with('-');
  if (state.badlyFormatted.empty())
    state.badFormat = {.line = match.number(2), .message = match.str(3)};
  if (state.badlyFormatted.size() < mostFiles)
    addOnce(state.badlyFormatted, match[1].substr(0, limits::fieldLength));
  return true;
}

bool readCodeFormat(std::string_view line, EnvelopeState &state, Collector &collector) {
  static const Regex heading(R"((undef deprecator|[\w-]+),? found issues in your code)");
  const Match match = heading.search(line);
  if (!match && !contains(line, "With the latest revision this PR passed"))
    return !state.formatter.empty() && readFileName(line, state);
  endCodeFormatComment(state, collector);
  state.formatter = match[1].substr(0, limits::fieldLength);
  collector.log.recognised = true;
  return true;
}

} // namespace

void endCodeFormatComment(EnvelopeState &state, Collector &collector) {
  if (state.formatter.empty())
    return;
  const std::string tool = std::exchange(state.formatter, "");
  Strings files = std::exchange(state.badlyFormatted, {});
  Failure failure = std::exchange(state.badFormat, {});
  for (std::string &file : files)
    file = bestPath(file, collector.context);
  failure.cut = files.empty();
  failure.file = files.empty() ? "" : files[0];
  failure.message = shorten(fmt::format("{} found issues in {}{}{}", tool,
                                        files.empty() ? "the pull request" : join(files, ", "),
                                        failure.message.empty() ? "" : ": ", failure.message),
                            limits::fieldLength);
  setKind(failure, FailureKind::ExitCode);
  failure.signature.add("run", tool);
  collector.addWhole(std::move(failure));
}

const Envelope codeFormatEnvelope = {"found issues in your code|With the latest revision this PR",
                                     readCodeFormat};

} // namespace culprit
