// Errors of CMake, and of Ninja, make and Bazel about the build graph.

#include "log/formats/Formats.h"

namespace culprit {
namespace {

std::string listFile(std::string_view path, const Evidence &evidence) {
  static const Regex looksForLlvm(
      R"re((?:provided by|for package) "(?:LLVM|Clang|MLIR|LLD)"|Could NOT find (?i:llvm|clang|mlir|lld)\b|)re"
      R"(\b(?:LLVM|Clang|MLIR|LLD)(?:Config|Exports|Targets)\.cmake(?:$|[^.]))");
  const LogContext &context = evidence.context;
  std::string inside = pathInRepository(path, context);
  if (!inside.empty())
    return inside;
  std::string normal = normalPath(path);
  if (normal.empty() || normal.starts_with('/') || contains(normal, ":") ||
      evidence.find(looksForLlvm))
    return normal;
  // CMake's paths are relative to the source folder, which for llvm-project is llvm/.
  // A package manager's own scripts are relative to somewhere else.
  static const Regex ofLlvm(R"(^(?:\.\.|projects)/)");
  inside = normalPath("llvm/" + normal);
  return ofLlvm.matches(normal) || !pathInRepository(inside, context).empty() ? inside : normal;
}

/// The calls that led to the error above `first`. The outermost is in the guilty CMakeLists.txt.
void readCallStack(const Evidence &evidence, size_t first, Failure &failure) {
  const Strings &lines = evidence.output;
  static const Regex call(R"(^(\S.*):(\d+) \((\w+)\)$)");
  constexpr size_t mostFrames = 8;
  bool inStack = false;
  for (size_t index = first; index < lines.size() && failure.frames.size() < mostFrames; ++index) {
    const std::string &line = lines[index];
    const Match match = inStack ? call.search(line) : Match();
    if (line.starts_with("CMake ") || line.starts_with("--") ||
        (inStack && !match && !line.empty()))
      return;
    inStack |= line.starts_with("Call Stack");
    if (match && !isSkippedFrame(normalPath(match[1]), evidence.context.rules))
      failure.frames.push_back({match.str(3), listFile(match[1], evidence), match.number(2)});
  }
}

/// CMake wraps its text by the length of the paths in it, so only the start is stable.
void signStart(Strings words, Failure &failure) {
  constexpr size_t stableWords = 6;
  // A quoted path that the log cuts off would leave a folder's name in place of the file's.
  if (!words.empty() && std::ranges::count(words.back(), '\'') == 1 && words.back()[0] == '\'')
    words.pop_back();
  if (words.size() >= stableWords)
    words.resize(stableWords);
  else if (!words.empty())
    words.back() += Signature::cutMark;
  failure.signature.add("message", stableShape(join(words, " ")));
}

/// Bazel gives no line for a label that the command line asked for, but names the package's file.
bool readMissingLabel(const Evidence &evidence, Failure &failure) {
  static const Regex missing(R"(^(?:ERROR: (?:.*?: )?)?(no such (?:target|package) '.*))");
  static const Regex package(R"(defined by (\S*BUILD(?:\.bazel)?))");
  const Match match = evidence.fromTest() ? Match() : evidence.find(missing);
  if (!match)
    return false;
  setKind(failure, FailureKind::Configure);
  failure.message = match[1];
  failure.file = bestPath(package.search(match[1])[1], evidence.context);
  signStart(split(match[1], " "), failure);
  return true;
}

/// Meson and Autoconf, with which other projects look for LLVM.
bool readOtherConfigurer(const Evidence &evidence, Failure &failure) {
  static const Regex error(R"(^(?:(\S*meson\.build):(\d+):\d+: ERROR|configure: error): +(.*))");
  const Match match =
      evidence.kind == Block::Kind::Loose && !evidence.fromTest() ? evidence.find(error) : Match();
  if (!match)
    return false;
  setKind(failure, FailureKind::Configure);
  failure.file = normalPath(match[1]);
  failure.line = match.number(2);
  failure.message = match[3];
  signStart(split(match[3], " "), failure);
  return true;
}

bool readConfigure(const Evidence &evidence, Failure &failure) {
  static const Regex error(
      R"(^CMake Error(?: \(dev\))?(?: at (.*?):(\d+)(?: \(\w+\))?| in (.*?))?:(.*)|)"
      R"(^ninja: (?:error|fatal): (.*)|^g?make(?:\[\d+\])?: \*\*\* (No rule to make .*)|)"
      R"(^ERROR: (\S*(?:BUILD|BUILD\.bazel|\.bzl)):(\d+):\d+: ([a-z].*))");
  const Strings &lines = evidence.output;
  for (size_t index = 0; index < lines.size(); ++index) {
    const Match match = error.search(lines[index]);
    if (!match)
      continue;
    setKind(failure, FailureKind::Configure);
    failure.file = match[7].empty() ? listFile(match.str(1) + match.str(3), evidence)
                                    : bestPath(match[7], evidence.context);
    failure.line = match.number(2) + match.number(8);
    Strings words = split(match.str(4) + match.str(5) + match.str(6) + match.str(9), " ");
    constexpr size_t mostLines = 4;
    const size_t end = words.empty() ? std::min(lines.size(), index + 1 + mostLines) : 0;
    for (size_t next = index + 1; next < end && !lines[next].starts_with("Call Stack") &&
                                  !lines[next].starts_with("--") && !error.matches(lines[next]);
         ++next)
      append(words, split(lines[next], " "));
    failure.message = join(words, " ");
    readCallStack(evidence, index + 1, failure);
    signStart(words, failure);
    return true;
  }
  return readMissingLabel(evidence, failure) || readOtherConfigurer(evidence, failure);
}

} // namespace

const Format configureFormat = {
    R"(CMake Error|ninja: fatal|No rule to make|no such (?:target|package) '|^ERROR: \S*:\d+:\d+: |ERROR: \S*BUILD|\d: ERROR: )",
    readConfigure};

} // namespace culprit
