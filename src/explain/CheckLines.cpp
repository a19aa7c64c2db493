// The patch that makes a test expect what its tools print now.

#include "explain/Causes.h"
#include "log/RunOutputs.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace culprit {
namespace {

/// Puts the nearest real line in the place of the one that fails. False where there is none.
bool correctLine(const Failure &failure, const std::string &output, std::string &text) {
  const size_t start = offsetOfLine(text, failure.line);
  const std::string line = text.substr(start, text.find_first_of("\r\n", start) - start);
  const std::string pattern = patternOf(line);
  const std::string real(trim(nearestLine(pattern, output)));
  // A line that is nothing like the expected one is no correction of it.
  const bool alike = 2 * size_t{llvm::StringRef(real).edit_distance(pattern)} <=
                     std::max(real.size(), pattern.size());
  if (!alike || real == pattern || contains(failure.message, "excluded") || contains(real, "[[") ||
      contains(real, "{{"))
    return false;
  text.replace(start + line.size() - pattern.size(), pattern.size(), real);
  return true;
}

Remedy correctLines(const Blame &blame) {
  constexpr int mostLines = 10;
  const Trial badEnd = blame.badEnd();
  Overlay files;
  for (int corrected = 0; corrected <= mostLines; ++corrected) {
    const RunResult &result = blame.experiment.capture(
        files.empty() ? badEnd : badEnd.with({.files = files}, "with corrected lines"));
    if (!files.empty() && (result.kind == RunResult::Kind::Passed || !result.ranTest()))
      return prove(blame, badEnd, {.files = files}, "the corrected CHECK lines");
    const auto outputs = outputsByRunLine(result.output, blame.rules);
    if (result.failures.empty() || result.failures[0].kind != FailureKind::FileCheck ||
        outputs.empty())
      break;
    const Failure &failure = result.failures[0];
    if (!files.contains(failure.file))
      files[failure.file] = contentAt(blame.repository(), badEnd.source.commit, failure.file);
    if (auto &file = files[failure.file];
        !file || !correctLine(failure, outputs.back().text, file->text))
      break;
  }
  return {{},
          "No script wrote the CHECK lines, and the output has no close match for them, so only "
          "their author can say what they should expect."};
}

} // namespace

std::string patternOf(std::string_view checkLine) {
  static const Regex directive(R"(^.*?[\w}]:\s*)");
  return std::string(checkLine.substr(directive.search(checkLine)[0].size()));
}

std::string nearestLine(std::string_view pattern, const std::string &output) {
  constexpr size_t compared = 200;
  std::string_view nearest;
  unsigned least = ~0U;
  for (const std::string_view line : splitLines(output)) {
    const unsigned distance =
        llvm::StringRef(line.substr(0, compared)).edit_distance(pattern.substr(0, compared));
    if (distance < least && !line.empty()) {
      least = distance;
      nearest = line;
    }
  }
  return std::string(nearest);
}

Remedy updateCheckLines(const Blame &blame) {
  const LitTest &test = blame.trials.test;
  if (test.generatedBy.empty())
    return correctLines(blame);
  if (scriptOf(test, {blame.repository(), blame.trials.range.bad().id}).empty())
    return {
        {},
        fmt::format("{} wrote the CHECK lines, and the tree does not have it.", test.generatedBy)};
  Remedy written = runUpdateScripts(blame, {test});
  if (!written.whyNone.empty())
    return written;
  return prove(blame, blame.badEnd(), {.files = written.files},
               "the CHECK lines that " + test.generatedBy + " writes");
}

} // namespace culprit
