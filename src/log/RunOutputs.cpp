#include "log/RunOutputs.h"

#include "log/formats/Formats.h"

namespace culprit {

std::vector<RunOutput> outputsByRunLine(std::string_view litOutput, const Rules &rules) {
  static const Regex marker(R"(^(?:# |\+ : '|\$ ":" ")?RUN: at line \d| # RUN: at line \d+$)");
  std::vector<Strings> sections;
  for (const std::string_view line : splitLines(litOutput)) {
    if (sections.empty() || (contains(line, "RUN: at line") && marker.matches(line)))
      sections.emplace_back();
    sections.back().emplace_back(trim(line));
  }
  const LogContext context = {rules};
  std::vector<RunOutput> outputs;
  for (size_t index = sections.size() > 1 ? 1 : 0; index < sections.size(); ++index) {
    const Evidence evidence = sortLines(sections[index], Block::Kind::Test, context);
    const std::string text =
        join(evidence.dumped.empty() ? evidence.output : evidence.dumped, "\n");
    outputs.push_back({evidence.command, std::string(trim(text)) + "\n"});
  }
  return outputs;
}

} // namespace culprit
