#pragma once

#include "triage/Context.h"

#include <functional>
#include <variant>

namespace culprit {

/// One option or positional argument. The parser, --help, --config, the man page, the shell
/// completions, docs/options.md and a report's `repeat` command are all made from these.
struct OptionSpec {
  /// "--name", or a positional argument's "NAME".
  std::string name;
  /// "DIR", "FILE" and "PATH" are completed as such. Empty for a flag or a positional argument.
  std::string value;
  std::variant<bool *, int *, double *, std::string *, Strings *> target;
  std::string help;
  /// Of a number.
  double least = 1;
  double most = 1e7;
  std::string shortName;
  std::string variable;
  bool required = false;
  /// The options that it does not go with.
  Strings excludes;
  /// Which list of CommonOptions it goes into when it is given. Null for none.
  Strings CommonOptions::*repeatedIn = nullptr;

  bool isPositional() const { return !name.starts_with('-'); }
  bool repeats() const { return std::holds_alternative<Strings *>(target); }
  bool takesPath() const { return value == "DIR" || value == "FILE" || value.starts_with("PATH"); }
  /// The words of a `value` such as "text|json".
  Strings choices() const;
  /// Its present value, as a command line would give it.
  Strings words() const;
};

struct CommandSpec {
  std::string name;
  std::string purpose;
  std::vector<OptionSpec> options;
  Strings examples;
  /// Such as what its exit statuses mean.
  std::string remarks;
  /// Returns the exit status. It owns the values that `options` point to.
  std::function<int(const Context &)> run;
  /// It starts children that must be ended, and work that must be recorded, on Ctrl-C.
  bool stopsInOrder = false;
  /// The value of --config, for a command that has it.
  const std::string *configFile = nullptr;
};

constexpr auto programPurpose =
    "Finds the commit behind a failing LLVM build, and says why it failed.";

std::string_view programVersion();

// Each is in the file of its name.
CommandSpec triageCommand();
CommandSpec mapCommand();
CommandSpec bisectCommand();
CommandSpec checkCommand();
CommandSpec probeCommand();
CommandSpec nightlyCommand();
CommandSpec historyCommand();
CommandSpec markCommand();
CommandSpec doctorCommand();
CommandSpec cleanCommand();

/// All of them, each with the options that point into `common`.
std::vector<CommandSpec> commandsFor(CommonOptions &common);

} // namespace culprit
