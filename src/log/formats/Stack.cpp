#include "log/formats/Formats.h"

#include "log/Limits.h"
#include "text/Display.h"

#include <llvm/Demangle/Demangle.h>

namespace culprit {
namespace {

struct RawFrame {
  Frame frame;
  /// The library or program, where the trace names one.
  std::string module;
};

std::optional<RawFrame> parseFrame(std::string_view line, const LogContext &context) {
  // With llvm-symbolizer and from the sanitizers; then without it, on Linux and macOS.
  static const Regex numbered(R"(^#\d+ +(?:0x[0-9a-fA-F]+ *(?:in )?)?(.*))");
  static const Regex plain(R"(^\d+ +(\S+) +0x[0-9a-fA-F]+(?: (.*) \+ \d+)?$)");
  static const Regex abseil(
      R"(^@ +0x[0-9a-fA-F]+ +(?:(?:\d+|\(unknown\)) +)?(?:\(unknown\)|(.*))$)");
  static const Regex buildId(R"( \(BuildId: \w+\)$)");
  static const Regex inModule(R"(^(.*?) ?\(([^()]*)\+0x[0-9a-fA-F]+\)$)");
  static const Regex inFile(R"(^(?:(.*) )?(\S+?):(\d+)(?::\d+)?$)");
  if (const Match match = plain.search(line))
    return RawFrame{{match.str(2)}, match.str(1)};
  if (const Match match = abseil.search(line))
    return RawFrame{{match.str(1)}};
  const Match match = numbered.search(line);
  if (!match)
    return std::nullopt;
  const std::string rest = buildId.replaceAll(match[1], "");
  RawFrame raw = {{rest}};
  std::string located = rest;
  if (const Match module = inModule.search(rest)) {
    raw = {{module.str(1)}, module.str(2)};
    located = module[1];
  }
  if (const Match file = inFile.search(located))
    raw.frame = {file.str(1), bestPath(file[2], context), file.number(3)};
  if (raw.frame.function.starts_with("_Z") && raw.frame.function.size() < limits::fieldLength)
    raw.frame.function = llvm::demangle(raw.frame.function);
  return raw;
}

/// An inlined frame has no namespace, so only the last name is the same in every build.
std::string lastNameOf(const Frame &frame) {
  const std::string name = qualifiedName(frame.function);
  return name.substr(name.rfind(':') + 1);
}

} // namespace

bool isSkippedFrame(std::string_view name, const Rules &rules) {
  return std::ranges::any_of(rules.skippedFrames,
                             [&](const Regex &rule) { return rule.matches(name); });
}

std::string topOfStack(const Failure &failure) {
  Strings names;
  for (size_t index = 0; index < std::min<size_t>(failure.frames.size(), 2); ++index)
    names.push_back(lastNameOf(failure.frames[index]));
  return join(names, " ");
}

std::string readStack(const Strings &lines, const LogContext &context, Failure &failure) {
  static const Regex systemModule(
      R"((?i)lib(?:c|pthread|system\w*|stdc\+\+)[.-]|vdso|ucrtbase|ntdll)");
  static const Regex raising("raise|abort|pthread_kill|restore_rt|sigtramp|assert");
  static const Regex firstFrame(R"(^#?0 )");
  constexpr size_t mostFrames = 8;
  constexpr size_t longestName = 300;
  bool started = false;
  bool hidden = false;
  bool innermostKnown = false;
  for (const std::string &line : lines) {
    auto raw = parseFrame(line, context);
    if (!raw)
      continue;
    if ((started && firstFrame.matches(line)) || failure.frames.size() == mostFrames)
      break;
    // A trace whose start is cut off does not show the innermost function.
    if (!std::exchange(started, true))
      hidden = line.starts_with('#') && toNumber(std::string_view(line).substr(1)) > 1;
    Frame &frame = raw->frame;
    const bool skipped = systemModule.matches(raw->module) ||
                         isSkippedFrame(frame.function, context.rules) ||
                         isSkippedFrame(frame.file, context.rules);
    if (skipped || frame.function.empty()) {
      // The frames of the signal handler, often without symbols, end where the signal was raised.
      hidden = !skipped ||
               (hidden && !systemModule.matches(raw->module) && !raising.matches(frame.function));
      continue;
    }
    if (failure.frames.empty())
      innermostKnown = !hidden;
    frame.function = shorten(frame.function, longestName);
    failure.frames.push_back(std::move(frame));
  }
  return innermostKnown ? lastNameOf(failure.frames[0]) : "";
}

Strings linesThatMayShowCrash(const Evidence &evidence) {
  static const Regex expectsDeath(
      R"((?:^|[\s/\\'"|(])not(?:\.exe)?['"]? |-fsanitize|\.tmp(?:\.exe)? 2>)");
  static const Regex diagnostic(R"(:\d+:\d+: (?:error|note|remark): )");
  Strings lines;
  // FileCheck quotes a line of the test or of its input after each diagnostic.
  bool quoted = false;
  for (const std::string &line : evidence.output)
    if (!std::exchange(quoted, diagnostic.matches(line)) || evidence.kind == Block::Kind::Edge)
      lines.push_back(line);
  // A plain `not` wants an error, never an assertion, and names the signal where it gets a crash.
  static const Regex refusedByNot("Assertion .* failed|^error: (?:Aborted|Segmentation "
                                  "fault|Illegal instruction|Bus error|Trace/)");
  const bool unwanted =
      std::ranges::any_of(evidence.dumped, [](auto &line) { return refusedByNot.matches(line); });
  if (!evidence.command.empty() && (!expectsDeath.matches(evidence.command) ||
                                    (unwanted && !contains(evidence.command, "--crash"))))
    append(lines, evidence.dumped);
  return lines;
}

} // namespace culprit
