#include "passes/Rerun.h"

#include "text/Regex.h"
#include <fmt/format.h>
#include <utility>

namespace culprit {

ProcessResult runTool(const fs::path &tools, Strings command, const fs::path &directory) {
  constexpr double mostSeconds = 1800;
  if (!fs::exists(tools / command.at(0)))
    return {.exitCode = 127, .errors = command[0] + " is missing"};
  command[0] = tools / command[0];
  const TemporaryDirectory crashes;
  return run(
      {.arguments = command,
       .directory = fs::exists(directory) ? directory : crashes.path(),
       .environment = {{"CLANG_CRASH_DIAGNOSTICS_DIR", crashes.path()}, {"TMPDIR", crashes.path()}},
       .timeoutSeconds = mostSeconds,
       .isolated = true});
}

std::vector<PassRun> passRunsIn(std::string_view output) {
  static const Regex line(R"((?m)^BISECT: (NOT )?running pass \((\d+)\) (.+?) on (.*)$)");
  static const Regex function(
      R"(function \(([^\s,]+)\)$|in function (\S+)$|^(?:SCC )?\(([^\s,]+)\)$|^([^\s\[<]+)$)");
  std::vector<PassRun> runs;
  for (const Match &match : line.searchAll(output)) {
    // Clang runs once more after a crash, to write a reproducer.
    if (!runs.empty() && std::cmp_less_equal(match.number(2), runs.back().number))
      break;
    runs.push_back({static_cast<size_t>(match.number(2)), match.str(3),
                    std::string(function.search(match[4]).firstGroup())});
  }
  return runs;
}

std::string limitOption(std::ptrdiff_t lastRun) {
  return fmt::format("-opt-bisect-limit={}", lastRun);
}

Strings Rerun::spelled(const Strings &more) const {
  Strings words;
  for (const std::string &option : more)
    append(words, isClang() ? Strings{"-mllvm", option} : Strings{option});
  return words;
}

Strings Rerun::with(const Strings &action, const Strings &more, const char *output) const {
  static const Regex offloads(R"(-x (?:hip|cuda)|--offload-arch|\.(?:hip|cu)$)");
  Strings command = {compile.tool};
  append(command, compile.options);
  if (isClang() && !isIn("-cc1", command)) {
    append(command, {"-Qunused-arguments", "-fno-crash-diagnostics", "-fno-lto"});
    addOnce(command, offloads.matches(join(compile.options, " ") + " " + compile.input)
                         ? "--cuda-device-only"
                         : "");
  }
  append(command, action);
  append(command, spelled(more));
  append(command, {compile.input, "-o", output});
  return command;
}

Strings Rerun::whole(const Strings &more) const {
  if (!isClang())
    return with({}, more, "/dev/null");
  return with({isIn("-cc1", compile.options) ? "-emit-obj" : "-c"}, more, "/dev/null");
}

Strings Rerun::toIr(const Strings &more) const {
  if (compile.tool == "llc")
    return compile.input.ends_with(".bc") ? Strings{"opt", "-S", compile.input, "-o", "-"}
                                          : Strings();
  Strings action = {"-S"};
  if (isClang())
    action = isIn("-cc1", compile.options) ? Strings{"-emit-llvm"} : Strings{"-S", "-emit-llvm"};
  return with(action, more, "-");
}

Strings Rerun::toAssembly(const Strings &more) const {
  return with(compile.tool == "llc" ? Strings() : Strings{"-S"}, more, "-");
}

std::optional<std::string> Rerun::outputOf(const Strings &command) const {
  // llc's input is its IR already.
  if (command.empty())
    return readFile(compile.input);
  ProcessResult process = run(command);
  return process.succeeded() ? std::optional(std::move(process.output)) : std::nullopt;
}

std::optional<std::string> Rerun::firstIr() const {
  if (!isClang())
    return outputOf(compile.input.ends_with(".bc") ? Strings{"opt", "-S", compile.input, "-o", "-"}
                                                   : Strings());
  Strings command = toIr();
  append(command, isIn("-cc1", compile.options) ? Strings() : Strings{"-Xclang"});
  command.emplace_back("-disable-llvm-passes");
  return outputOf(command);
}

Strings Rerun::llvmOptions() const {
  Strings options;
  for (size_t index = 1; index < compile.options.size(); ++index)
    if (compile.options[index - 1] == "-mllvm" &&
        !contains(compile.options[index], "crash-diagnostics"))
      options.push_back(compile.options[index]);
  return options;
}

std::string Rerun::level() const {
  static const Regex option("^-O([0-3sz]|fast|g)?$");
  std::string level = "0";
  for (const std::string &word : compile.options)
    if (const Match match = option.search(word))
      level = match[1] == "fast" ? "3" : match.str(1);
  return level.empty() || level == "g" ? "1" : level;
}

Strings Rerun::middleEnd() const {
  Strings command = {"opt", "-S"};
  append(command, isClang() ? llvmOptions() : compile.options);
  addOnce(command, isClang() ? fmt::format("-passes=default<O{}>", level()) : "");
  return command;
}

Strings Rerun::backEnd(const std::string &ir) const {
  // AMDGPU's output depends on the module's processor too, and not only on each function's.
  static const Regex gpu(R"re("target-cpu"="(gfx\w+)")re");
  Strings command = {"llc"};
  append(command, isClang() ? llvmOptions() : compile.options);
  if (!isClang())
    return command;
  command.push_back(isDigit(level()[0]) ? "-O" + level() : "-O2");
  addOnce(command, gpu.matches(ir) ? "-mcpu=" + gpu.search(ir).str(1) : "");
  addOnce(command,
          !gpu.matches(ir) && contains(ir, "!\"PIC Level\"") ? "-relocation-model=pic" : "");
  return command;
}

} // namespace culprit
