#pragma once

#include "sys/Files.h"
#include "text/Text.h"

#include <functional>
#include <map>

namespace culprit {

/// Asks which functions a command and its children enter. It takes no rebuild: each function gets a
/// breakpoint that is removed at its first hit.
struct Tracing {
  /// Only the programs and shared libraries below this folder count.
  fs::path programs;
  /// Gets a line for each of their functions: its symbol, after "+" if it ran and "-" if not. It is
  /// empty or missing where the system forbids ptrace, or is not x86-64.
  fs::path file;
};

/// For a child that is about to execute its command. Returns in a new process that is traced, while
/// the calling one traces it and then exits as it did.
void continueTraced(const Tracing &tracing);

/// Children never inherit tokens, passwords, or variables that point git at a repository.
struct Command {
  Strings arguments;
  fs::path directory;
  /// Changes to the environment. An empty value removes the variable.
  std::map<std::string, std::string> environment;
  std::string input;
  /// 0 means no limit.
  double timeoutSeconds = 0;
  /// Runs it in a session of its own, every process of which is ended when the command ends.
  bool isolated = false;
  /// Holds that session's id while it runs, for `endLeftovers`.
  fs::path sessionFile;
  /// Receives stdout and stderr together as they come; the result then holds neither.
  std::function<void(std::string_view)> onOutput;
  std::optional<Tracing> tracing;
  /// Even as root, it cannot write what its permissions forbid.
  bool obeysPermissions = false;
  /// It is the user's --setup or --prebuilt. Only these get the variables CULPRIT_SETUP_*, and
  /// their text is not logged.
  bool isSetup = false;
};

struct ProcessResult {
  int exitCode = 0;
  /// The signal that ended it, or 0.
  int signal = 0;
  bool timedOut = false;
  double seconds = 0;
  std::string output;
  std::string errors;

  bool succeeded() const { return exitCode == 0 && signal == 0 && !timedOut; }
  /// The line of its output that best says what went wrong.
  std::string complaint() const;
};

/// Throws Error where the program cannot be started, and Interrupted after ending it on request.
ProcessResult run(const Command &command);

std::optional<fs::path> findProgram(std::string_view name);
/// Throws Error, naming the Debian package, where the program is not on PATH.
fs::path requireProgram(std::string_view name, std::string_view package);

} // namespace culprit
