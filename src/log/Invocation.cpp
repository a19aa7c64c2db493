#include "log/Invocation.h"

#include "text/Display.h"
#include "text/Regex.h"
#include "text/ShellWords.h"

namespace culprit {
namespace {

constexpr std::string_view llvmTools =
    R"((?:amd)?(opt|llc|lli|lld|ld\.lld|ld64\.lld|lld-link|wasm-ld|clang\+\+|clangd?|flang|bbc|tco|)"
    R"(dsymutil|(?:llvm|clang|mlir|flang|fir)(?:-[a-z][a-z0-9]*)+)(?:-[\d.]+|-trunk)?)";

} // namespace

Strings asLlvmTool(const Strings &words) {
  static const Regex wrapper(R"(^(?:\w+=.*|env|time|not|--crash|s?ccache|gdb|lldb|--args|--)$)");
  static const Regex tool("^" + std::string(llvmTools) + "$");
  const auto first = std::ranges::find_if(words, [](const std::string &word) {
    return !wrapper.matches(word) && !wrapper.matches(programName(word));
  });
  const std::string program = first == words.end() ? "" : programName(*first);
  const Match match = tool.search(program);
  if (!match)
    return {};
  Strings command(first, words.end());
  command[0] = match[1];
  return command;
}

bool mayLoadCode(std::string_view argument) {
  static const Regex loads(
      R"(^@|print-on-crash-path|^-B[./]|^-Wl,(?:.*,)?--?(?:load|plugin[,=])|^--?(?:load|plugin$|plugin=|add-plugin|fplugin|fpass-plugin|)"
      R"(analyzer-checker-plugin|config|ivfsoverlay|vfsoverlay|working-directory|fmodules-cache-path|ld-path|fuse-ld=.*/|ccc-|)"
      R"(exec-on-ir-change|print-changed-(?:diff|dot)-path|plugin-arg|.*-interactive-channel))");
  consumePrefix(argument, "-Xclang=");
  return loads.matches(argument);
}

std::string_view typedCommand(std::string_view line) {
  if (consumePrefix(line, "$ "))
    return contains(line, "--version") ? "" : line;
  if (!contains(line, " -"))
    return "";
  // Without a prompt, only an option or a file after the tool's name tells a command from prose.
  static const Regex command(R"(^(?:\S*(?:[$%#]|\xE2\x9D\xAF) )?((?:\S*/)?)" +
                             std::string(llvmTools) + R"( +(?:-|< |\S+\.\w+ ).*))");
  return contains(line, "--version") ? "" : command.search(line)[1];
}

std::string programArguments(const Strings &lines) {
  // LLVM quotes only an argument that has a space, so this is no shell's syntax.
  static const Regex argument(R"re("((?:[^"\\]|\\.)*)"|(\S+))re");
  static const Regex escape(R"(\\([\\"]))");
  constexpr std::string_view label = "Program arguments: ";
  for (const std::string &line : lines) {
    const size_t at = line.find(label);
    if (at == std::string::npos)
      continue;
    Strings words;
    for (const Match &match : argument.searchAll(std::string_view(line).substr(at + label.size())))
      words.push_back(escape.replaceAll(match.firstGroup(), "\\1"));
    return shellJoin(words);
  }
  return "";
}

} // namespace culprit
