// The ways in which LLVM, debuggers and the runtimes of other languages print a stack frame.

#include "log/formats/Frames.h"

#include "log/Limits.h"

#include <llvm/Demangle/Demangle.h>

#include <array>

namespace culprit {
namespace {

using MaybeFrame = std::optional<RawFrame>;

/// Moves a trailing "at FILE:LINE" or "from LIBRARY" out of the function's name.
void takePlace(RawFrame &raw) {
  static const Regex place(R"(^(.*?) *\b(?:at (\S+?):(\d+)(?::\d+)?|from (\S+))(?: \[\w+\])*$)");
  const std::string text = raw.frame.function;
  if (const Match match = place.search(text)) {
    raw.frame = {match.str(1), match.str(2), match.number(3)};
    if (!match[4].empty())
      raw.module = match[4];
  }
}

/// gdb puts a space before the values of the arguments, which differ from run to run.
MaybeFrame gdbFrame(std::string_view rest) {
  static const Regex call(R"(^(.*?) \((?:\)(?:$| at | from )|\w+=|\.\.\.\)))");
  const Match match = call.search(rest);
  if (!match)
    return std::nullopt;
  RawFrame raw = {{std::string(rest)}};
  takePlace(raw);
  raw.frame.function = match[1];
  return raw;
}

/// With llvm-symbolizer, and from the sanitizers, gdb and systemd.
MaybeFrame numberedFrame(std::string_view line) {
  if (!contains(line, "#"))
    return std::nullopt;
  // GitHub takes a frame's number for a link to an issue.
  static const Regex numbered(
      R"(^(?:\[|[\w.-]+/[\w.-]+)?#(\d+)(?:\]\(\S+\))? +(?:0x[0-9a-fA-F]+ *(?:in )?)?(.*))");
  static const Regex buildId(R"( \(BuildId: \w+\)$)");
  static const Regex inModule(R"(^(.*?) ?\(([^()]*?) ?\+ ?0x[0-9a-fA-F]+\)$)");
  static const Regex inFile(R"(^(?:(.*) )?(\S+?):(\d+)(?::\d+)?$)");
  const Match match = numbered.search(line);
  if (!match)
    return std::nullopt;
  const std::string rest = buildId.replaceAll(match[2], "");
  MaybeFrame raw = gdbFrame(rest);
  if (!raw) {
    const Match module = inModule.search(rest);
    raw = module ? RawFrame{{module.str(1)}, module.str(2)} : RawFrame{{rest}};
    if (const Match file = inFile.search(module ? module[1] : std::string_view(rest)))
      raw->frame = {file.str(1), file.str(2), file.number(3)};
  }
  raw->number = match.number(1);
  return raw;
}

/// LLVM without llvm-symbolizer, macOS's crash reports, and Rust's panics.
MaybeFrame countedFrame(std::string_view line) {
  if (!isDigit(line[0]))
    return std::nullopt;
  static const Regex plain(
      R"(^(\d+)\s+(\S+)\s+0x[0-9a-fA-F]+(?: (.*?)(?: \+ \d+(?: \(.*\))?)?)?$)");
  static const Regex rust(
      R"(^(\d+): +(?:0x[0-9a-f]+ - (.*?)|([\w<].*::.*?|_Z\w+|LLVM\w+))(?:::h[0-9a-f]{16})?$)");
  if (const Match match = plain.search(line))
    return RawFrame{{match.str(3)}, match.str(2), match.number(1)};
  if (const Match match = rust.search(line))
    return RawFrame{{match.str(2) + match.str(3)}, "", match.number(1)};
  return std::nullopt;
}

MaybeFrame lldbFrame(std::string_view line) {
  if (!contains(line, "frame #"))
    return std::nullopt;
  static const Regex frame(R"(^(?:\* )?frame #(\d+): (?:0x[0-9a-f]+ ?)?(?:(\S+?)`)?(.*))");
  static const Regex values(R"(\(\w+=.*| \+ \d+$)");
  const Match match = frame.search(line);
  if (!match)
    return std::nullopt;
  RawFrame raw = {{match.str(3)}, match.str(2), match.number(1)};
  takePlace(raw);
  raw.frame.function = values.replaceAll(raw.frame.function, "");
  return raw;
}

/// glibc's backtrace_symbols(), which rustc and many C programs use.
MaybeFrame glibcFrame(std::string_view line) {
  if (!line.ends_with(']') || !contains(line, "[0x"))
    return std::nullopt;
  static const Regex frame(R"(([^\s(]+) ?\((.*?) ?\+ ?0x[0-9a-f]+\) ?\[0x[0-9a-f]+\]$)");
  const Match match = frame.search(line);
  return match ? MaybeFrame({{match.str(2)}, match.str(1)}) : std::nullopt;
}

MaybeFrame juliaFrame(std::string_view line) {
  if (line.starts_with("unknown function (ip: "))
    return RawFrame{};
  if (!contains(line, " at "))
    return std::nullopt;
  static const Regex frame(R"(^(\S+|\S+(?:<|::).*|operator.*) at )"
                           R"((?:(\S.*) \(unknown line\)|(\S*[/\\]\S+):(\d+)(?: \[inlined\])?)$)");
  const Match match = frame.search(line);
  return match ? MaybeFrame({{match.str(1), match.str(3), match.number(4)}, match.str(2)})
               : std::nullopt;
}

/// Abseil, Zig, Valgrind, and the JVM.
MaybeFrame addressedFrame(std::string_view line) {
  if (!contains(line, "0x"))
    return std::nullopt;
  static const Regex abseil(
      R"(^@ +0x[0-9a-fA-F]+ +(?:(?:\d+|\(unknown\)) +)?(?:\(unknown\)|(.*))$)");
  static const Regex zig(R"(^(\S+?):(\d+|\?):(?:\d+|\?): 0x[0-9a-f]+ in (.*) \((.*)\)$)");
  static const Regex valgrind(
      R"(^==\d+== +(?:at|by) 0x[0-9A-F]+: (.*) \((?:in (.*)|(\S+):(\d+))\)$)");
  static const Regex jvm(R"(^(?:# )?C +\[(\S+)\+0x[0-9a-f]+\](?: +(.*)\+0x[0-9a-f]+)?$)");
  if (const Match match = abseil.search(line))
    return RawFrame{{match.str(1)}};
  if (const Match match = zig.search(line))
    return RawFrame{{match.str(3), match[2] == "?" ? "" : match.str(1), match.number(2)},
                    match.str(4)};
  if (const Match match = valgrind.search(line))
    return RawFrame{{match.str(1), match.str(3), match.number(4)}, match.str(2)};
  const Match match = jvm.search(line);
  return match ? MaybeFrame({{match.str(2)}, match.str(1)}) : std::nullopt;
}

/// WinDbg and Visual Studio.
MaybeFrame windowsFrame(std::string_view line) {
  if (!contains(line, "!") || !contains(line, "::"))
    return std::nullopt;
  static const Regex frame(R"(^(?:[0-9a-f` :]+ |\[Inline Frame\] )?([\w.+-]+)!([\w`]+.*::.*?))"
                           R"((?:\+0x[0-9a-f]+.*|\s+Line \d+.*|\s+(?:C\+\+|Unknown))?$)");
  const Match match = frame.search(line);
  return match ? MaybeFrame({{match.str(2)}, match.str(1)}) : std::nullopt;
}

/// LLVM on Windows, where it has no llvm-symbolizer.
MaybeFrame dbgHelpFrame(std::string_view line) {
  if (!line.starts_with("0x"))
    return std::nullopt;
  static const Regex frame(R"(^0x[0-9A-F]+(?:, (\S+)\(0x\w+\) \+ 0x\w+ bytes?\(s\)| \(0x[^)]*\)))"
                           R"((?:, (.*?)\(\) \+ 0x\w+ bytes?\(s\))?(?:, (.*), line (\d+).*)?$)");
  const Match match = frame.search(line);
  return match ? MaybeFrame({{match.str(2), match.str(3), match.number(4)}, match.str(1)})
               : std::nullopt;
}

/// Android, Crystal and Swift's own runtime.
MaybeFrame offsetFrame(std::string_view line) {
  static const Regex android(
      R"(#(\d+) pc [0-9a-f]+ +(\S+)(?: \(offset \w+\))?(?: \((.*?)\+\d+\))?)");
  static const Regex inModule(
      R"(^(?:\[0x[0-9a-f]+\]|\d+ +(?:\[\w+\] +)*0x[0-9a-f]+) (.*) \+ ?\d+ in (\S+))");
  if (const Match match = android.search(line))
    return RawFrame{{match.str(3)}, match.str(2), match.number(1)};
  const Match match = inModule.search(line);
  return match ? MaybeFrame({{match.str(1)}, match.str(2)}) : std::nullopt;
}

constexpr std::array framePrinters = {offsetFrame,  dbgHelpFrame,   numberedFrame,
                                      countedFrame, lldbFrame,      glibcFrame,
                                      juliaFrame,   addressedFrame, windowsFrame};

std::string plainFunction(const std::string &name) {
  if (name.find_first_not_of('?') == std::string::npos || name == "n/a" || name == "<unknown>" ||
      name.starts_with("0x") || name.starts_with("___lldb_unnamed"))
    return "";
  if ((!name.starts_with("_Z") && !name.starts_with('?')) || name.size() >= limits::fieldLength)
    return name;
  // A suffix such as ".llvm.123" or ".cold" names a copy that the optimiser made.
  return llvm::demangle(name.substr(0, name.find('.')));
}

} // namespace

std::optional<RawFrame> frameAt(const Strings &lines, size_t index, const LogContext &context) {
  MaybeFrame raw;
  for (const auto printer : framePrinters)
    if (!raw && !lines[index].empty())
      raw = printer(lines[index]);
  if (!raw)
    return raw;
  if (index + 1 < lines.size() && raw->frame.file.empty() &&
      (lines[index + 1].starts_with("at ") || lines[index + 1].starts_with("from "))) {
    raw->frame.function += " " + lines[index + 1];
    takePlace(*raw);
  }
  raw->frame.function = plainFunction(raw->frame.function);
  if (!raw->frame.file.empty())
    raw->frame.file = bestPath(raw->frame.file, context);
  return raw;
}

bool isInLlvm(const RawFrame &raw) {
  static const Regex function(R"(\b(?:llvm|clang|mlir|lld|lldb_private|Fortran)::|^LLVM[A-Z])");
  static const Regex library(
      "lib(?:LLVM|clang|MLIR|lld|rustc_|IREECompiler)|^(?:swift|swift-frontend|zig)$");
  return function.matches(raw.frame.function) || library.matches(raw.module);
}

} // namespace culprit
