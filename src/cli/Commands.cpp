#include "cli/Commands.h"

#include "cli/SharedOptions.h"

namespace culprit {

Strings OptionSpec::choices() const {
  return !value.empty() && toLower(value) == value ? split(value, "|") : Strings();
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
