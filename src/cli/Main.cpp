#include "culprit/cli/Main.h"

#include "cli/Commands.h"
#include "sys/Interrupt.h"
#include "sys/Progress.h"
#include "text/Toml.h"

#include <CLI/CLI.hpp>

#include "passes/Shrink.h"
#include "run/Mix.h"
#include "sys/Subprogram.h"
#include <csignal>

namespace culprit {
namespace {

template <typename Value> void declare(CLI::App &command, const OptionSpec &spec, Value &target) {
  const std::string names = spec.shortName.empty() ? spec.name : spec.shortName + "," + spec.name;
  if constexpr (std::is_same_v<Value, bool>) {
    command.add_flag(names, target);
  } else {
    CLI::Option *option = command.add_option(names, target)->required(spec.required);
    if (!spec.isPositional())
      option->allow_extra_args(false);
    if (!spec.variable.empty())
      option->envname(spec.variable);
    if (!spec.choices().empty())
      option->check(CLI::IsMember(spec.choices()));
    if constexpr (std::is_arithmetic_v<Value>)
      option->check(CLI::Range(static_cast<Value>(spec.least), static_cast<Value>(spec.most)));
  }
}

/// Gives the options that the command line lacks their values from the file, which has those of
/// `nightly`.
void applyConfiguration(const fs::path &file, const CommandSpec &nightly, CLI::App &parsed) {
  const auto text = readFile(file);
  if (!text)
    throw Error("cannot read --config " + file.string() + "; check the path");
  TomlTable::read(*text, file, /*newestVersion=*/1, [&](TomlTable &table) {
    for (const OptionSpec &spec : nightly.options) {
      if (spec.name == "--config")
        continue;
      Strings values = table.words(spec.name.substr(2).c_str());
      CLI::Option *option = parsed.get_option_no_throw(spec.name);
      if (values.empty() || option == nullptr || option->count() > 0)
        continue;
      for (std::string &value : values)
        if (spec.takesPath() && !contains(value, "://"))
          value = file.parent_path() / value;
      try {
        option->add_result(values)->run_callback();
      } catch (const CLI::Error &error) {
        throw Error(file.string() + ": " + error.what());
      }
    }
  });
}

/// Refuses options that do not go together, and notes those that a report repeats.
void takeGivenOptions(const CommandSpec &command, const CLI::App &parsed, CommonOptions &common) {
  const auto isGiven = [&](const std::string &name) {
    const CLI::Option *option = parsed.get_option_no_throw(name);
    return option != nullptr && option->count() > 0;
  };
  for (const OptionSpec &spec : command.options) {
    if (!isGiven(spec.name))
      continue;
    if (const auto other = std::ranges::find_if(spec.excludes, isGiven);
        other != spec.excludes.end())
      throw Error(spec.name + " and " + *other + " do not go together; leave one of them out");
    if (spec.name == "--build-dir")
      common.buildDirectory = *std::get<std::string *>(spec.target);
    if (spec.repeatedIn != nullptr)
      append(common.*spec.repeatedIn, spec.words());
  }
}

int runSubprogram(const Strings &arguments) {
  const std::map<std::string, int (*)(const Strings &)> subprograms = {
      {"compiler", runMixedCompiler},
      {"keeps-change", keepsChange},
      {"resources", runAndCountResources}};
  return subprograms.at(arguments.at(1))({arguments.begin() + 2, arguments.end()});
}

int parseAndRun(const Strings &arguments) {
  CommonOptions options;
  const std::vector<CommandSpec> commands = commandsFor(options);
  CLI::App app("", "culprit");
  app.set_version_flag("--version", "culprit " + std::string(programVersion()));
  app.require_subcommand(0, 1);
  for (const CommandSpec &command : commands) {
    CLI::App &parser = *app.add_subcommand(command.name);
    for (const OptionSpec &spec : command.options)
      std::visit([&](auto *target) { declare(parser, spec, *target); }, spec.target);
  }
  const auto chosen = [&] {
    return std::ranges::find_if(commands, [&](auto &one) { return app.got_subcommand(one.name); });
  };
  try {
    app.parse(Strings(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp &) {
    print(chosen() == commands.end() ? programHelp(commands) : commandHelp(*chosen()));
    return exitStatus::answered;
  } catch (const CLI::Success &request) {
    return app.exit(request);
  } catch (const CLI::ParseError &error) {
    throw Error(std::string(error.what()) + "; see 'culprit " +
                (chosen() == commands.end() ? "" : chosen()->name + " ") + "--help'");
  }
  if (chosen() == commands.end())
    throw Error("a command is needed; 'culprit --help' lists them");
  const CommandSpec &command = *chosen();
  if (command.configFile != nullptr && !command.configFile->empty())
    applyConfiguration(*command.configFile,
                       *std::ranges::find(commands, "nightly", &CommandSpec::name),
                       *app.get_subcommand(command.name));
  takeGivenOptions(command, *app.get_subcommand(command.name), options);
  if (command.stopsInOrder)
    catchInterrupts();
  return command.run(Context(options));
}

} // namespace

int runCommandLine(const Strings &arguments) {
  // git takes any status below 128 for a verdict on the commit.
  const bool forGit =
      !arguments.empty() &&
      (arguments[0] == "probe" || (arguments[0].starts_with('-') && isIn("probe", arguments)));
  try {
    if (arguments.size() > 2 && arguments[0] == subprogramOption)
      return runSubprogram(arguments);
    requireStandardStreams();
    return parseAndRun(arguments);
  } catch (const Interrupted &) {
    announce("culprit: interrupted");
    return forGit ? exitStatus::abortBisection + SIGINT : exitStatus::undecided;
  } catch (const std::exception &error) {
    announce("culprit: error: " + replaceAll(error.what(), "\n", " "));
    return forGit ? exitStatus::abortBisection : exitStatus::badInput;
  }
}

} // namespace culprit
