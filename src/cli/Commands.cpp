#include "cli/Commands.h"

#include <fmt/format.h>

namespace culprit {

Strings OptionSpec::choices() const {
  return !value.empty() && toLower(value) == value ? split(value, "|") : Strings();
}

Strings OptionSpec::words() const {
  const auto wordsOf = [&]<typename Value>(const Value *given) {
    if constexpr (std::is_same_v<Value, bool>) {
      return *given ? Strings{name} : Strings();
    } else if constexpr (std::is_same_v<Value, Strings>) {
      Strings all;
      for (const std::string &one : *given)
        append(all, one.starts_with('-') || name == "--cmake-arg" ? Strings{name + "=" + one}
                                                                  : Strings{name, one});
      return all;
    } else {
      return Strings{name, fmt::format("{}", *given)};
    }
  };
  return std::visit(wordsOf, target);
}

std::string_view programVersion() {
  return
#include "Version.inc"
      ;
}

std::vector<CommandSpec> commandsFor(CommonOptions &common) {
  std::vector<CommandSpec> commands = {
      triageCommand(),  mapCommand(),     bisectCommand(), checkCommand(),  probeCommand(),
      nightlyCommand(), historyCommand(), markCommand(),   doctorCommand(), cleanCommand()};
  for (CommandSpec &command : commands)
    command.options = joined({command.options, commonSpecs(common)});
  return commands;
}

} // namespace culprit
