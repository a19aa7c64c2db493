#include "log/formats/Formats.h"

#include "log/formats/Frames.h"
#include "text/Display.h"

#include <algorithm>
#include <utility>

namespace culprit {
namespace {

/// An inlined frame has no namespace, so only the last name is the same in every build.
std::string lastNameOf(const Frame &frame) {
  const std::string name = qualifiedName(frame.function);
  return name.substr(name.rfind(':') + 1);
}

bool explainsNothing(const Frame &frame, const Rules &rules) {
  return isSkippedFrame(frame.function, rules) || isSkippedFrame(frame.file, rules) ||
         isSkippedFrame(qualifiedName(replaceAll(frame.function, "decltype(auto) ", "")), rules);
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
  static const Regex raising("raise|abort|pthread_kill|restore_rt|sigtramp|assert|<signal handler");
  static const Regex entersHandler("report_fatal_error|__assert_fail|sigtramp|<signal handler");
  constexpr size_t mostFrames = 8;
  constexpr size_t longestHandler = 3;
  constexpr size_t longestName = 300;
  int seen = 0;
  bool hidden = false;
  bool innermostKnown = false;
  for (size_t index = 0; index < lines.size() && failure.frames.size() < mostFrames; ++index) {
    auto raw = frameAt(lines, index, context);
    if (!raw)
      continue;
    // A debugger shows the innermost frame when it stops, and again in the whole trace.
    if (raw->number == 0 && seen > 1)
      break;
    // What a program's own handler of errors or signals calls is not where it went wrong.
    if (raw->number == 0 ||
        (failure.frames.size() <= longestHandler && entersHandler.matches(raw->frame.function)))
      failure.frames.clear();
    // A trace whose start is cut off does not show the innermost function.
    if (seen++ == 0)
      hidden = raw->number > 1;
    Frame &frame = raw->frame;
    const bool ofSystem = systemModule.matches(raw->module);
    const bool skipped = ofSystem || explainsNothing(frame, context.rules);
    if (skipped || frame.function.empty()) {
      // The frames of the signal handler, often without symbols, end where the signal was raised.
      hidden = !skipped || (hidden && !ofSystem && !raising.matches(frame.function));
      continue;
    }
    if (failure.frames.empty())
      innermostKnown = !hidden;
    frame.function = shorten(frame.function, longestName);
    failure.frames.push_back(std::move(frame));
  }
  return innermostKnown && !failure.frames.empty() ? lastNameOf(failure.frames[0]) : "";
}

Strings linesThatMayShowCrash(const Evidence &evidence) {
  static const Regex expectsDeath(
      R"((?:^|[\s/\\'"|(])not(?:\.exe)?['"]? |-fsanitize|\.tmp(?:\.exe)? 2>)");
  static const Regex diagnostic(R"(:\d+:\d+: (?:error|note|remark): )");
  static const Regex startsCrash(R"(^(?:\S+: \S+:\d+: .*Assertion `|LLVM ERROR: |Stack dump:))");
  Strings lines;
  // FileCheck quotes a line of the test or of its input after each diagnostic.
  bool quoted = false;
  for (const std::string &line : evidence.output)
    if (!std::exchange(quoted, diagnostic.matches(line)) || evidence.kind == Block::Kind::Edge ||
        (!evidence.fromTest() && startsCrash.matches(line)))
      lines.push_back(line);
  // A plain `not` wants an error, never an assertion, and names the signal where it gets a crash.
  static const Regex refusedByNot("Assertion .* failed|^error: (?:Aborted|Segmentation "
                                  "fault|Illegal instruction(?:$| \\()|Bus error|Trace/)");
  const bool unwanted =
      std::ranges::any_of(evidence.dumped, [](auto &line) { return refusedByNot.matches(line); });
  if (!evidence.command.empty() && (!expectsDeath.matches(evidence.command) ||
                                    (unwanted && !contains(evidence.command, "--crash"))))
    append(lines, evidence.dumped);
  return lines;
}

} // namespace culprit
