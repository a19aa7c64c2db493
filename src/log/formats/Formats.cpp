#include "log/formats/Formats.h"

#include "log/Invocation.h"
#include "log/Limits.h"
#include "text/Display.h"

#include <fmt/format.h>

#include <array>

namespace culprit {
namespace {

/// The first that matches wins, so a root cause comes before what follows from it.
constexpr std::array formats = {&infraFormat,    &litStatusFormat, &sanitizerFormat,
                                &crashFormat,    &unitTestFormat,  &fileCheckFormat,
                                &exitCodeFormat, &toolErrorFormat, &configureFormat,
                                &compileFormat,  &linkFormat,      &edgeFormat};

constexpr auto shardSuffix = R"(/\d+/\d+$)";

FailureKind kindOfCode(std::string_view code) {
  if (code == "XPASS" || code == "KPASS")
    return FailureKind::XPass;
  if (code == "TIMEOUT")
    return FailureKind::Timeout;
  return code == "UNRESOLVED" ? FailureKind::Unresolved : FailureKind::Unknown;
}

/// Output without a banner still names its test in the commands that ran it.
std::string guessTest(const Evidence &evidence) {
  static const Regex scratch(R"([/\\]Output[/\\])");
  for (const std::string &word : split(evidence.command, " \t'\"<|=")) {
    const std::string path = scratch.matches(word) ? "" : pathInRepository(word, evidence.context);
    if (!contains(path, "/Inputs/") && !extension(path).empty())
      if (std::string name = testNameOf(path, evidence.context.rules); !name.empty())
        return name;
  }
  return "";
}

void markCutValues(Signature &signature, const std::string &lastLine) {
  const std::array endings = {stableText(lastLine), stableShape(lastLine),
                              replaceAll(stableText(lastLine), " ", "")};
  Signature marked;
  for (const auto &[part, values] : signature.parts()) {
    for (const std::string &value : values) {
      const bool cut =
          part != "kind" && part != "test" && std::ranges::any_of(endings, [&](auto &end) {
            return end.ends_with(value) || (!end.empty() && value.ends_with(end));
          });
      marked.add(part, cut ? value + std::string(Signature::cutMark) : value);
    }
  }
  signature = marked;
}

/// Outside a test, the stack dump says best what was run, and else the build tool or the reporter.
std::string commandThatCrashed(const Block &block, const Evidence &evidence) {
  const Strings &lines = evidence.output;
  if (std::string arguments = programArguments(lines); !arguments.empty())
    return arguments;
  if (block.kind == Block::Kind::Edge)
    return lines.size() > 1 && lines[0].starts_with("FAILED: ") ? lines[1] : "";
  for (auto line = lines.begin(); block.command.empty() && line != lines.end(); ++line)
    if (const std::string_view typed = typedCommand(*line); !typed.empty())
      return std::string(typed);
  return block.command;
}

std::optional<Failure> readFailure(const Block &block, const std::string &name,
                                   const Strings &lines, const LogContext &context) {
  const Evidence evidence = sortLines(lines, block.kind, context);
  Failure failure = {.kind = kindOfCode(block.code), .note = block.note, .cut = !block.complete};
  if (block.kind == Block::Kind::Edge)
    failure.target = normalPath(name);
  else
    failure.test = block.kind == Block::Kind::Test ? restoreDots(name, lines) : guessTest(evidence);
  if (block.kind == Block::Kind::Loose && !evidence.fromTest())
    failure.target = name;
  if (!std::ranges::any_of(formats,
                           [&](const Format *format) { return format->read(evidence, failure); }))
    return std::nullopt;

  if (failure.pass.empty())
    failure.pass = failedMlirPass(evidence.output);
  failure.runLine = evidence.runLine;
  failure.command = evidence.command;
  // Nothing shows where a bare error message would have ended.
  if (block.kind == Block::Kind::Loose)
    failure.cut = evidence.fromTest() || (block.endsMidLine && lines.size() == 1);
  for (std::string *text : {&failure.message, &failure.expected, &failure.actual, &failure.command})
    *text = shorten(*text, limits::fieldLength);
  if (failure.kind == FailureKind::Crash && failure.test.empty() && !evidence.fromTest())
    failure.command = shorten(commandThatCrashed(block, evidence), limits::crashCommandLength);
  // Nothing shows where the error ends and the person's own words go on.
  if (block.mention && evidence.output == lines && !failure.message.starts_with("Assertion"))
    failure.signature = failure.signature.without("message");
  signTest(failure);
  if (block.endsMidLine && !lines.empty()) {
    // The start of a qualified name says nothing of its last part.
    if (failure.frames.size() == 1 && contains(lines.back(), failure.frames[0].function))
      failure.signature = failure.signature.without("frame");
    markCutValues(failure.signature, lines.back());
  }
  return failure;
}

/// Each compiler's own failure. make names only the output of the last one.
std::vector<Failure> readCompilations(const Block &block, const Strings &lines,
                                      const LogContext &context) {
  const std::vector<Strings> pieces = splitCompilations(lines);
  std::vector<Failure> failures;
  for (size_t index = 0; pieces.size() > 1 && index < pieces.size(); ++index) {
    auto failure = readFailure(block, "", pieces[index], context);
    const auto repeats = [&](const Failure &known) {
      return known.signature == failure->signature;
    };
    if (failure && failure->kind == FailureKind::Compile && std::ranges::none_of(failures, repeats))
      failures.push_back(std::move(*failure));
  }
  if (!failures.empty())
    failures.back().target = block.name;
  return failures;
}

} // namespace

bool quotesSource(const Strings &lines, size_t index) {
  static const Regex diagnostic(
      R"(^\d+ +\||[:(]\d+[:,]\d+\)?: (?:fatal )?(?:error|warning|note)\b)");
  return diagnostic.matches(lines[index]) ||
         (index + 1 < lines.size() && lines[index + 1].starts_with('^'));
}

bool Evidence::expectsFailure() const {
  static const Regex negation(R"((?:^|[\s/\\'"|(])not(?:\.exe)?['"]? )");
  return negation.matches(command);
}

Match Evidence::find(const Regex &pattern) const {
  for (const std::string &line : output)
    if (Match match = pattern.search(line))
      return match;
  return {};
}

std::string formatTriggers(const Rules &rules) {
  Strings triggers = {
      R"(^(?:E +|[=!*]{2,3}>? )?[\w.]*(?:Error|Exception|ERROR): |^error\(\w+\): )"};
  for (const Format *format : formats)
    addOnce(triggers, format->trigger);
  for (const auto *wordings : {&rules.assertions, &rules.aborts, &rules.errors})
    for (const Wording &wording : *wordings)
      addOnce(triggers, fmt::format("(?:{})", wording.starts));
  return join(triggers, "|");
}

void setKind(Failure &failure, FailureKind kind) {
  failure.kind = kind;
  failure.signature.add("kind", nameOf(kind));
  // lit often prints nothing else for such a test.
  if (kind == FailureKind::XPass)
    failure.message = "the test is marked XFAIL, and passed";
}

void signTest(Failure &failure) {
  if (failure.kind == FailureKind::Infra)
    return;
  // A shard's number depends on the bot's cores, and lit 13 joins a case's name with a dot.
  static const Regex shard(shardSuffix);
  std::string name = replaceAll(failure.test, ".exe/", "/");
  if (const size_t program = name.find("/./"); program != std::string::npos) {
    name = name.substr(0, name.find('/', program + 3));
    if (failure.unitTest.empty() && !shard.matches(failure.test) &&
        failure.test.find('/', program + 3) != std::string::npos)
      failure.unitTest = failure.test.substr(failure.test.find('/', program + 3) + 1);
    failure.signature.add("case", replaceAll(failure.unitTest, ".", "/"));
  }
  failure.signature.add("test", name);
}

Failure listedFailure(const std::string &test, std::string_view code) {
  Failure failure = {.test = shorten(test, limits::fieldLength)};
  if (const FailureKind kind = kindOfCode(code); kind != FailureKind::Unknown)
    setKind(failure, kind);
  failure.cut = failure.kind == FailureKind::Unknown;
  signTest(failure);
  return failure;
}

std::vector<Failure> readBlock(const Block &block, const Strings &lines,
                               const LogContext &context) {
  static const Regex shard(shardSuffix);
  std::vector<std::pair<std::string, Strings>> cases;
  if (shard.matches(block.name))
    cases = splitShard(lines);
  std::vector<Failure> failures;
  for (const auto &[name, caseLines] : cases) {
    const std::string test = shard.replaceAll(block.name, "/") + replaceAll(name, ".", "/");
    if (auto failure = readFailure(block, test, caseLines, context))
      failures.push_back(std::move(*failure));
  }
  if (failures.empty())
    if (auto failure = readFailure(block, block.name, lines, context))
      failures.push_back(std::move(*failure));
  if (block.kind == Block::Kind::Loose && !failures.empty() && failures[0].test.empty() &&
      failures[0].kind == FailureKind::Compile)
    if (auto several = readCompilations(block, lines, context); several.size() > 1)
      return several;
  return failures;
}

} // namespace culprit
