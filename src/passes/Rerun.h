#pragma once

#include "run/Mix.h"
#include "sys/Process.h"

namespace culprit {

/// Runs a command whose first word is a tool in `tools`.
ProcessResult runTool(const fs::path &tools, Strings command, const fs::path &directory);

/// One numbered run of a pass that may be skipped, as -opt-bisect-limit lists them.
struct PassRun {
  size_t number = 0;
  std::string pass;
  /// The function, where the list names one.
  std::string function;
};
std::vector<PassRun> passRunsIn(std::string_view output);
std::string limitOption(std::ptrdiff_t lastRun);

/// A recorded compile, to be run again with one side's tools. It writes nothing of the user's.
/// `more` are options of LLVM's own.
class Rerun {
public:
  Rerun(Compile compile, fs::path tools) : compile(std::move(compile)), tools(std::move(tools)) {}

  bool isClang() const { return compile.tool.starts_with("clang"); }
  bool hasBackEnd() const { return compile.tool != "opt"; }
  /// `more` as this tool takes them.
  Strings spelled(const Strings &more) const;
  /// The whole compile, with its output thrown away.
  Strings whole(const Strings &more = {}) const;
  /// The same up to the back end, or to the assembly. They print what they have got to.
  Strings toIr(const Strings &more = {}) const;
  Strings toAssembly(const Strings &more = {}) const;
  ProcessResult run(const Strings &command) const {
    return runTool(tools, command, compile.directory);
  }
  /// What the command prints. Empty where it fails.
  std::optional<std::string> outputOf(const Strings &command) const;
  /// The IR before any pass. Empty where the front end fails.
  std::optional<std::string> firstIr() const;

  /// The commands of opt and llc that do this compile's two halves, without their input.
  Strings middleEnd() const;
  Strings backEnd(const std::string &ir) const;

  Compile compile;
  fs::path tools;

private:
  Strings with(const Strings &action, const Strings &more, const char *output) const;
  /// Those of clang's options that are LLVM's.
  Strings llvmOptions() const;
  std::string level() const;
};

} // namespace culprit
