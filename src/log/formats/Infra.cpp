// Trouble of the machine's, by the patterns in rules/infra.toml.

#include "log/formats/Formats.h"

#include "log/Invocation.h"

#include <fmt/format.h>

namespace culprit {
namespace {

bool readTrouble(const Evidence &evidence, bool piped, Failure &failure) {
  // Source code that a diagnostic quotes may say anything.
  static const Regex quotedSource(R"(^\d+ +\||\b(?:warning|note): )");
  const Rules &rules = evidence.context.rules;
  const Strings &lines = piped ? evidence.dumped : evidence.output;
  for (size_t index = 0; index < lines.size(); ++index) {
    const Trouble *trouble = troubleIn(lines[index], rules);
    const bool quoted = index + 1 < lines.size() && lines[index + 1].starts_with('^');
    if (trouble == nullptr || (evidence.fromTest() && !trouble->inTests) ||
        (piped && !trouble->inPipedOutput) || quoted || quotedSource.matches(lines[index]))
      continue;
    // A compiler reports a full disk as an error in the source, but never a runtime's trouble.
    if (trouble->inPipedOutput && quotesSource(lines, index))
      continue;
    // A test that first hung the device may itself be why the device is gone.
    const auto died = [&](const std::string &line) {
      return rules.anyLastWords && rules.anyLastWords->matches(line);
    };
    if (trouble->inPipedOutput &&
        std::any_of(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(index), died))
      return false;
    setKind(failure, FailureKind::Infra);
    failure.message = fmt::format("{}: {}", trouble->name, lines[index]);
    failure.signature.add("trouble", trouble->name);
    return true;
  }
  return false;
}

/// A tool that somebody ran by hand, and whose pass asked for too much, is a bug report.
bool isRunawayPass(const Evidence &evidence, const Failure &failure) {
  static const Regex refused("^LLVM ERROR: out of memory");
  const std::string arguments = programArguments(evidence.output);
  return evidence.kind == Block::Kind::Loose && failure.target.empty() && evidence.find(refused) &&
         !arguments.empty() && !contains(arguments, "CMakeFiles") && !contains(arguments, "tblgen");
}

bool readInfra(const Evidence &evidence, Failure &failure) {
  if (isRunawayPass(evidence, failure))
    return false;
  return readTrouble(evidence, /*piped=*/false, failure) ||
         (!evidence.expectsFailure() && readTrouble(evidence, /*piped=*/true, failure));
}

} // namespace

const Trouble *troubleIn(std::string_view line, const Rules &rules) {
  if (!rules.anyTrouble || !rules.anyTrouble->matches(line))
    return nullptr;
  for (const Trouble &trouble : rules.troubles)
    if (trouble.pattern.matches(line))
      return &trouble;
  return nullptr;
}

const Format infraFormat = {"", readInfra};

} // namespace culprit
