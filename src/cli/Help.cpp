#include "cli/Commands.h"

#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

#include <unistd.h>

namespace culprit {
namespace {

size_t width() { return std::min<size_t>(terminalWidth(STDOUT_FILENO), 100); }

/// The text beside its name, or below it where there is no room.
std::string entry(const std::string &name, const std::string &text, size_t column) {
  constexpr size_t narrowest = 36;
  const size_t indent = width() >= column + narrowest ? column : 6;
  const std::string lines = wrap(text, width(), indent);
  if (name.size() + 4 > indent)
    return fmt::format("  {}\n{}", name, lines);
  return fmt::format("  {:<{}}{}", name, indent - 2, lines.substr(indent));
}

} // namespace

std::string usageOf(const CommandSpec &command) {
  std::string usage = "culprit " + command.name;
  for (const OptionSpec &option : command.options)
    if (option.isPositional())
      usage += option.required ? " " + spellingOf(option) : " [" + spellingOf(option) + "]";
  return usage + " [OPTIONS]";
}

std::string spellingOf(const OptionSpec &option) {
  return (option.shortName.empty() ? "" : option.shortName + ", ") + option.name +
         (option.value.empty() ? "" : " " + option.value) + (option.repeats() ? "..." : "");
}

std::string programHelp(const std::vector<CommandSpec> &commands) {
  std::string text = wrap(programPurpose, width()) + "\nUsage: culprit COMMAND [OPTIONS]\n\n";
  for (const CommandSpec &command : commands)
    text += entry(command.name, command.purpose, 12);
  return text + "\n" +
         wrap("Run 'culprit COMMAND --help' for a command's options and examples. Run 'culprit "
              "--version' for the version.",
              width());
}

std::string commandHelp(const CommandSpec &command) {
  std::string text = fmt::format("{}\n{}\n", wrap(command.purpose + ".", width()),
                                 wrap("Usage: " + usageOf(command), width()));
  for (const OptionSpec &option : command.options)
    text += entry(spellingOf(option), option.help, 28);
  text += "\nExamples:\n";
  for (const std::string &example : command.examples)
    text += fmt::format("  culprit {}\n", example);
  return command.remarks.empty() ? text : text + "\n" + wrap(command.remarks, width());
}

} // namespace culprit
