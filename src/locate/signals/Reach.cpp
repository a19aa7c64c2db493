// Files that share the test's names, but that its commands do not run: opt selects no
// instructions, and an assembler runs no pass.

#include "locate/signals/Signals.h"

namespace culprit {
namespace {

struct CodeArea {
  /// Of paths.
  Regex files;
  std::optional<Regex> except;
  /// Of a command: its program, a space, and its arguments.
  Regex runBy;
  std::optional<Regex> unless;

  bool holds(std::string_view path) const {
    return files.matches(path) && !(except && except->matches(path));
  }
  bool isRunBy(std::string_view command) const {
    return runBy.matches(command) && !(unless && unless->matches(command));
  }
};

const std::vector<CodeArea> &areasOfLlvm() {
  static const std::string wholeCompilers = "lto|gold|^ld|clang|bugpoint|llvm-(?:split|reduce)";
  static const Regex codeGenerators("^\\S*(?:llc|lli|exegesis|" + wholeCompilers + ")");
  static const std::string overMir = "llc .*-(?:run-pass|passes|start-after|start-before)";
  static const std::vector<CodeArea> areas = {
      {.files = Regex(R"(^llvm/lib/(?:CodeGen/|Target/\w+/\w+\.(?:cpp|h)$))"),
       .except = Regex("TargetTransformInfo|InstCombine|TargetMachine"),
       .runBy = codeGenerators},
      {.files = Regex("^llvm/lib/Transforms/|InstCombineIntrinsic"),
       .runBy = Regex("^\\S*(?:opt |" + wholeCompilers + ")")},
      {.files = Regex("/SelectionDAG/|ISelLowering|ISelDAGToDAG"),
       .runBy = codeGenerators,
       .unless = Regex("-global-isel(?: |=1|=true)|" + overMir)},
      {.files =
           Regex("/G(?:lobal)?ISel/|LegalizerInfo|InstructionSelector|RegisterBank|CallLowering"),
       .runBy = Regex("global-isel|(?:aarch64|arm64).*-O0|" + overMir)},
      {.files = Regex("FastISel"), .runBy = Regex("fast-isel|-O=?0")},
      {.files = Regex(R"(Target/\w+/AsmParser/|/MCParser/)"),
       .runBy = Regex(R"(^\S*(?:llvm-m[cl]|clang))"),
       .unless = Regex("-disassemble")},
      {.files = Regex("/Disassembler/"), .runBy = Regex("-disassemble|objdump")},
      {.files = Regex("^llvm/(?:utils|lib)/TableGen/"), .runBy = Regex("tblgen")},
      {.files = Regex("^llvm/.*/ExecutionEngine/"), .runBy = Regex("lli|jitlink|rtdyld|exegesis")},
      {.files = Regex("^llvm/.*/ObjCopy/"), .runBy = Regex("objcopy|strip|install-name|dwarfutil")},
  };
  return areas;
}

bool isPipeline(std::string_view command) {
  static const Regex compiler(
      R"(^\S*(?:llc|lli|lto|gold|clang|bugpoint)|^ld| -O[1-3sz] |<O[0-3sz]>)");
  static const Regex someOnly(R"(^\S*llc .*-(?:run-pass|passes)\b)");
  return compiler.matches(command) && !someOnly.matches(command);
}

/// Empty for a test of another project, whose tools may run any of LLVM's code.
Strings commandLinesOf(const LitTest &test) {
  Strings lines;
  if (isUnder(test.path, "llvm"))
    for (const RunCommand &command : test.commands)
      lines.push_back(command.program + " " + join(command.arguments, " ") + " ");
  return lines;
}

/// One tool's folder may hold others, as llvm-readobj's does llvm-readelf.
bool isOfOtherTool(const Mapping &mapping, std::string_view path) {
  const LitTest &test = mapping.subject.test;
  if (!consumePrefix(path, "llvm/tools/"))
    return false;
  const std::string tool(path.substr(0, path.find('/')));
  return !contains(test.path, "/" + tool + "/") &&
         std::ranges::none_of(test.commands, [&](const RunCommand &command) {
           const Tool *rule = mapping.rules.toolFor(command.program);
           return contains(command.program, tool) ||
                  (rule != nullptr && isIn("llvm/tools/" + tool, rule->sources));
         });
}

} // namespace

void doubtOtherPasses(Mapping &mapping) {
  const Strings commands = commandLinesOf(mapping.subject.test);
  if (commands.empty() || std::ranges::any_of(commands, isPipeline))
    return;
  for (const SourceIndex::Use &use : mapping.index->find(Role::Pass, "")) {
    const std::string &path = mapping.index->files()[use.file];
    const auto found = mapping.evidence.find(path);
    // A pass runs the analyses and utilities that it needs, though nothing names them.
    if (found != mapping.evidence.end() && !contains(path, "/Analysis/") &&
        !contains(path, "/Utils/") && !mapping.surelyRuns(path) &&
        std::ranges::none_of(found->second, [](const ScoredSignal &one) {
          return one.signal->apply == mapPasses || one.signal->apply == mapIncludes;
        }))
      found->second.push_back({mapping.signal, -1});
  }
}

void doubtUnreached(Mapping &mapping) {
  const Strings commands = commandLinesOf(mapping.subject.test);
  if (commands.empty())
    return;
  std::vector<const CodeArea *> unreached;
  for (const CodeArea &area : areasOfLlvm())
    if (std::ranges::none_of(commands, [&](const std::string &line) { return area.isRunBy(line); }))
      unreached.push_back(&area);
  for (auto &[path, evidence] : mapping.evidence)
    if ((isOfOtherTool(mapping, path) ||
         std::ranges::any_of(unreached,
                             [&, &path = path](auto *area) { return area->holds(path); })) &&
        !mapping.surelyRuns(path))
      evidence.push_back({mapping.signal, -1});
}

} // namespace culprit
