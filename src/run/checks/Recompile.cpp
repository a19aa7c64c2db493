// Compiles source files once more, as another bot would, and keeps no object. `target` has one
// file on each line. `passed` says of each whether the compiler accepted it. Every error and
// warning is a failure, whose `target` is the file that was being compiled.

#include "run/Check.h"

#include "run/Compilations.h"
#include "run/TestRunner.h"
#include "text/Display.h"
#include "text/ShellWords.h"

#include <fmt/format.h>

namespace culprit {
namespace {

struct CompileCommand {
  std::string compiler;
  /// Without the input, the outputs, -Werror, and a precompiled header, which fits no other flags.
  Strings flags;
  bool isC = false;
};

CompileCommand parseCompilation(const Edge &edge) {
  const std::vector<Strings> commands = splitCommands(edge.command);
  const Strings words = commands.empty() ? Strings() : commands.back();
  CompileCommand command = {.isC = edge.rule.starts_with("C_")};
  size_t at = 0;
  // A launcher such as ccache comes before the compiler.
  while (at + 1 < words.size() && !words[at + 1].starts_with('-'))
    ++at;
  command.compiler = words.empty() ? "" : words[at];
  Strings &flags = command.flags;
  for (++at; at < words.size(); ++at) {
    const std::string &word = words[at];
    if (isIn(word, Strings{"-o", "-c", "-MT", "-MF"}))
      ++at;
    else if (contains(word, "cmake_pch"))
      while (!flags.empty() && isIn(flags.back(), Strings{"-Xclang", "-include", "-include-pch"}))
        flags.pop_back();
    else if (word != "-MD" && word != "-Werror" && word != "-Winvalid-pch")
      flags.push_back(word);
  }
  return command;
}

bool isClangCompiler(const std::string &compiler) {
  return contains(run({.arguments = {compiler, "--version"}}).output, "clang");
}

Strings commandWithoutAssertions(const CompileCommand &own) {
  Strings command = {own.compiler};
  append(command, own.flags);
  append(command, {"-UNDEBUG", "-DNDEBUG", "-U_DEBUG", "-Wunused-variable", "-Wunused-function",
                   "-Wunused-but-set-variable"});
  // GCC finds an unused function only when it generates code.
  append(command, isClangCompiler(own.compiler)
                      ? Strings{"-Wno-unknown-warning-option", "-fsyntax-only"}
                      : Strings{"-O0", "-g0", "-U_FORTIFY_SOURCE", "-S", "-o", "/dev/null"});
  return command;
}

std::optional<fs::path> otherCompilerThan(const CompileCommand &own) {
  if (isClangCompiler(own.compiler)) {
    const auto gcc = findProgram(own.isC ? "gcc" : "g++");
    return gcc && !isClangCompiler(*gcc) ? gcc : std::nullopt;
  }
  const char *name = own.isC ? "clang" : "clang++";
  auto clang = findProgram(name);
  for (const fs::path &root : installedLlvmRoots())
    if (!clang && fs::exists(root / "bin" / name))
      clang = root / "bin" / name;
  return clang;
}

/// Empty where it is not installed.
Strings commandOfOtherCompiler(const CompileCommand &own) {
  // What decides the meaning of the source. Most other flags are only one compiler's.
  static const Regex portable(
      R"(^-(?:[DUI].|std=|pthread$|f(?:no-)?(?:exceptions|rtti|PIC|(?:un)?signed-char)$))");
  const auto other = otherCompilerThan(own);
  if (!other)
    return {};
  Strings command = {*other, "-w", "-fsyntax-only"};
  for (size_t at = 0; at < own.flags.size(); ++at)
    if (isIn(own.flags[at], Strings{"-isystem", "-iquote", "-include", "-D", "-I"}) &&
        at + 1 < own.flags.size()) {
      append(command, {own.flags[at], own.flags[at + 1]});
      ++at;
    } else if (portable.matches(own.flags[at])) {
      command.push_back(own.flags[at]);
    }
  return command;
}

void addDiagnostics(const std::string &source, const std::string &output, const BuildSite &site,
                    RunResult &result) {
  static const Regex diagnostic(R"((?m)^(.+?):(\d+):\d+: (?:fatal error|error|warning): (.*)$)");
  const std::string checkout = site.source / "";
  for (const Match &match : diagnostic.searchAll(output)) {
    Failure failure = {.kind = FailureKind::Compile,
                       .file = replaceAll(normalPath(match[1]), checkout, ""),
                       .line = match.number(2),
                       .target = source,
                       .message = replaceAll(match[3], checkout, "")};
    failure.signature.add("kind", std::string(nameOf(failure.kind)));
    failure.signature.add("file", baseName(failure.file));
    failure.signature.add("message", failure.message);
    result.failures.push_back(std::move(failure));
  }
}

/// Ninja runs the commands side by side.
template <Strings (*CommandFor)(const CompileCommand &)>
RunResult recompile(const Check &check, const TestRunner &runner) {
  const BuildSite &site = runner.site;
  const fs::path folder = site.scratch / "recompile";
  fs::remove_all(folder);
  std::string manifest = "rule compile\n  command = $line\n";
  Strings sources;
  for (const auto &[source, edge] : compilationsOf(check, site)) {
    Strings command = CommandFor(parseCompilation(edge));
    if (command.empty())
      return {.reason = "it is not installed", .obstacle = RunResult::Obstacle::Unsupported};
    append(command, {"-fdiagnostics-color=never", site.source / source});
    const std::string line =
        fmt::format("(cd {0} && {1}) >{2}.txt 2>&1 && touch {2}.ok", shellJoin({site.build}),
                    shellJoin(command), sources.size());
    manifest += fmt::format("build {}.ok: compile\n  line = {}\n", sources.size(),
                            replaceAll(line, "$", "$$"));
    sources.push_back(source);
  }
  writeFile(folder / "build.ninja", manifest);
  Strings ninja = {"ninja", "-C", folder, "-k", "0"};
  if (runner.recipe.options.jobs > 0)
    append(ninja, {"-j", std::to_string(runner.recipe.options.jobs)});
  site.runLogged({.arguments = ninja,
                  .environment = {{"LC_ALL", "C"}, {"NINJA_STATUS", "[%f/%t] "}},
                  .timeoutSeconds = runner.recipe.options.buildTimeout});
  RunResult result = {RunResult::Kind::Passed};
  for (size_t index = 0; index < sources.size(); ++index) {
    result.passed[sources[index]] = fs::exists(folder / fmt::format("{}.ok", index));
    addDiagnostics(sources[index], readFile(folder / fmt::format("{}.txt", index)).value_or(""),
                   site, result);
  }
  return result;
}

} // namespace

const CheckKind noAssertionsCheck = {
    .name = "no-assertions", .needs = needsOfSources, .run = recompile<commandWithoutAssertions>};
const CheckKind otherCompilerCheck = {
    .name = "other-compiler", .needs = needsOfSources, .run = recompile<commandOfOtherCompiler>};

} // namespace culprit
