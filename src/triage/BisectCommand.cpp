#include "triage/BisectCommand.h"

#include "log/Invocation.h"
#include "log/Paths.h"
#include "text/Display.h"
#include "text/Regex.h"
#include "text/ShellWords.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The log's output file may have no folder here, or be a file that the user wants to keep.
void discardOutput(Strings &words) {
  for (size_t index = 1; index < words.size(); ++index) {
    if (isIn(words[index - 1], Strings{"-o", "-MF", "-dependency-file"}) && words[index] != "-")
      words[index] = "/dev/null";
    else if (words[index].starts_with("-o=") || words[index].starts_with("-o/"))
      words[index] = words[index][2] == '=' ? "-o=/dev/null" : "-o/dev/null";
  }
}

/// A stack dump does not show what was redirected into the tool.
bool readsStandardInput(const Strings &words) {
  const auto isInput = [](const std::string &word) {
    return word == "<source>" || (!word.starts_with('-') && !extension(word).empty());
  };
  return (words[0] == "llc" || words[0] == "opt") && std::ranges::none_of(words, isInput);
}

/// Only LLVM's own tools change from commit to commit, so a log cannot suggest any other code.
std::string toolsOfCommand(const std::string &command) {
  if (command.ends_with("...") || printable(command) != command || contains(command, "\n"))
    return "";
  std::vector<Strings> tools;
  // These tools take the file as an argument just as well.
  for (const Strings &words : splitCommands(replaceAll(command, " < ", " ")))
    if (Strings tool = asLlvmTool(words); tool.size() > 1)
      tools.push_back(std::move(tool));
  if (tools.empty() || std::ranges::any_of(tools, [](const Strings &tool) {
        return std::ranges::any_of(tool, mayLoadCode);
      }))
    return "";
  if (readsStandardInput(tools.front()))
    tools.front().emplace_back("input.ll");
  // An earlier step's output is the next one's input.
  discardOutput(tools.back());
  Strings steps;
  for (const Strings &tool : tools)
    steps.push_back(shellJoin(tool));
  return join(steps, contains(command, " | ") ? " | " : " && ");
}

struct StandInCommand {
  std::string_view command;
  std::string_view input;
};

/// The tool that runs the same code as the program in which LLVM crashed.
StandInCommand standInFor(const Failure &failure) {
  static const Regex ofClang(R"(^clang/|\bclang::)");
  static const Regex ofLinker(R"(^lld/|\blld::)");
  static const Regex ofMlir(R"(^mlir/|\bmlir::)");
  static const Regex ofBackEnd(
      R"(llvm/(?:lib/)?(?:CodeGen|Target|MC)/|Machine|DAG|ISel|AsmPrinter|RegAlloc|Regist|Live[IR]|llvm::MC|)"
      R"(Lowering|Cannot select|machine code|Do not know how to|legalize)");
  static const Regex ofOptimiser(R"(^llvm/|\bllvm::|^Broken )");
  Strings clues = {failure.file, failure.pass, failure.message};
  for (const Frame &frame : failure.frames)
    append(clues, {frame.function, frame.file});
  const auto shows = [&](const Regex &part) {
    return std::ranges::any_of(clues, [&](auto &clue) { return part.matches(clue); });
  };
  if (shows(ofMlir))
    return {"mlir-opt PASSES input.mlir", "save the failing pass's input as input.mlir"};
  if (shows(ofBackEnd))
    return {"llc input.ll -o /dev/null", "save the IR that reached the back end as input.ll"};
  if (shows(ofLinker))
    return {"ld.lld @response.txt", "unpack the archive that the linker's --reproduce writes"};
  if (shows(ofClang))
    return {"clang -c input.cpp -o /dev/null", "save the preprocessed source as input.cpp"};
  if (shows(ofOptimiser))
    return {"opt -O2 -disable-output input.ll", "save the IR before optimisation as input.ll"};
  return {"COMMAND", "replace COMMAND by one that shows the crash with LLVM's own tools"};
}

/// A second stage crashes on LLVM's own source, and `culprit bisect` can build that target.
bool compilesOtherProject(const Failure &failure, const Rules &rules) {
  return !failure.command.empty() &&
         std::ranges::all_of(split(failure.command, " '\""), [&](const std::string &word) {
           return extension(word).empty() || word.starts_with('-') ||
                  pathInRepository(word, {rules, ""}).empty();
         });
}

} // namespace

void offerBisectCommand(Finding &finding, const Rules &rules) {
  const Failure &failure = finding.failure;
  if (failure.kind != FailureKind::Crash || !failure.test.empty() ||
      (!finding.reproduce.empty() && !compilesOtherProject(failure, rules)))
    return;
  std::string command = toolsOfCommand(failure.command);
  std::string_view needs = "read the command, which comes from the log, and fetch its input files";
  if (command.empty()) {
    const StandInCommand standIn = standInFor(failure);
    command = standIn.command;
    needs = standIn.input;
  }
  finding.reproduce = shellJoin({"culprit", "bisect", "--good", "GOOD", "--run", command});
  const std::string steps =
      fmt::format("{}; then run the 'culprit bisect' command in a checkout of LLVM, with a "
                  "revision that worked as GOOD",
                  needs);
  for (Hint &hint : finding.hints)
    if (hint.confirm.starts_with("'culprit bisect'"))
      hint.confirm = steps;
}

} // namespace culprit
