#pragma once

#include "bisect/BisectOptions.h"
#include "culprit/report/Render.h"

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

// Both fit the terminal's width.
std::string programHelp(const std::vector<CommandSpec> &commands);
std::string commandHelp(const CommandSpec &command);

/// "culprit bisect [INPUT] [OPTIONS]".
std::string usageOf(const CommandSpec &command);
/// "-j, --jobs N".
std::string spellingOf(const OptionSpec &option);

// The options that several commands have. Each points into its argument.

using Specs = std::vector<OptionSpec>;

Specs joined(std::initializer_list<Specs> groups);
/// Marks them as options that a report's `repeat` command has.
Specs repeated(Specs specs, Strings CommonOptions::*list = &CommonOptions::howToSearch);
OptionSpec excluding(Strings others, OptionSpec spec);

Specs commonSpecs(CommonOptions &o);
Specs inputSpecs(InputOptions &o, bool required = false);
Specs rangeSpecs(Ends &o);
Specs buildSpecs(BuildOptions &b);
Specs searchSpecs(SearchFlags &o, BuildOptions &build);
OptionSpec formatSpec(std::string &format, const char *choices = "text|markdown|json|html");
OptionSpec databaseSpec(std::string &database);
OptionSpec githubApiSpec(std::string &githubApi);
OptionSpec testSpec(Strings &tests);

OptionSpec nightlyConfigSpec(std::string &file);

namespace exitStatus {
constexpr int answered = 0;
constexpr int undecided = 1;
constexpr int badInput = 2;
// What `git bisect run` understands.
constexpr int good = 0;
constexpr int bad = 1;
constexpr int skip = 125;
constexpr int abortBisection = 128;
} // namespace exitStatus

/// `name` is the value of --format.
ReportFormat formatNamed(std::string_view name);

/// Writes a report to standard output. Throws Error where that fails.
void print(std::string_view text);

/// Throws Error where standard output is closed. The next file to be opened would take its place.
void requireStandardStreams();

} // namespace culprit
