// Trouble of the machine's, by the patterns in rules/infra.toml.

#include "log/formats/Formats.h"

#include <fmt/core.h>

namespace culprit {
namespace {

bool read(const Evidence &evidence, Failure &failure) {
  // Source code that a diagnostic quotes may say anything.
  static const Regex quotedSource(R"(^\d+ +\||\b(?:warning|note): )");
  const Strings &lines = evidence.output;
  for (size_t index = 0; index < lines.size(); ++index) {
    const Trouble *trouble = troubleIn(lines[index], evidence.context.rules);
    const bool quoted = index + 1 < lines.size() && lines[index + 1].starts_with('^');
    if (trouble == nullptr || (evidence.fromTest() && !trouble->inTests) || quoted ||
        quotedSource.matches(lines[index]))
      continue;
    setKind(failure, FailureKind::Infra);
    failure.message = fmt::format("{}: {}", trouble->name, lines[index]);
    failure.signature.add("trouble", trouble->name);
    return true;
  }
  return false;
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

const Format infraFormat = {"", read};

} // namespace culprit
