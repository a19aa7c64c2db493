#include "locate/Hints.h"

#include "locate/Libraries.h"
#include "model/CMakeSettings.h"
#include "text/Display.h"
#include "text/ShellWords.h"

#include <fmt/format.h>

#include <array>

namespace culprit {
namespace {

using MaybeHint = std::optional<Hint>;

/// Whether a RUN line above the failing one makes this file of Output/ itself.
bool testWrites(const Reading &reading, std::string_view file) {
  const size_t temporary = file.rfind(".tmp");
  if (temporary == std::string_view::npos)
    return false;
  // `-o %t` may be a prefix of many files, but `-o %t.o` or `> %t.o` is that file.
  const Regex writes(fmt::format(R"((?:-o[ =]?|> ?|touch )%t{}(?:\s|$))",
                                 Regex::quote(file.substr(temporary + 4))));
  return std::ranges::any_of(reading.subject.test.runLines, [&](const RunLine &run) {
    return run.lastLine < reading.failure.runLine && writes.matches(run.text);
  });
}

MaybeHint staleOutput(const Reading &reading) {
  // A test runs these under `not` to see that a file is absent. A linker or a compiler under `not`
  // is expected to refuse what is in the file, and so is a tool whose message is checked.
  static const Regex expectsAbsence(
      R"((?:^|[\s/\\'"])(?:not(?:\.exe)?['"]? +['"]?(?:\S*[/\\])?(?:ls|cat|test|stat|)"
      R"((opt|llc|obj2yaml|llvm-(?:dis|bcanalyzer|nm|objdump|readobj|readelf|dwarfdump))))"
      R"((?:\.exe)?['"]?|test !) [^|]*[/\\]Output[/\\]([^\s'"]+))");
  static const Regex cleansUp(R"(RUN:.*\brm\b.*%t)");
  const Failure &failure = reading.failure;
  const Match file = expectsAbsence.search(failure.command);
  const bool checksMessage = !file[1].empty() && contains(toLower(failure.command), "filecheck");
  // Without a range, the tree may hold a later text of the test than the one that failed.
  if (failure.kind != FailureKind::ExitCode || !file || checksMessage ||
      testWrites(reading, file[2]) ||
      (reading.range != nullptr && cleansUp.matches(reading.subject.test.text)))
    return std::nullopt;
  return Hint{Cause::StaleOutput,
              fmt::format("the test expects a command to fail on {}, and it succeeded; lit keeps "
                          "Output/ between runs, so an older test may have left that file",
                          file[2]),
              "it passes on a clean Output/, and fails after the older revision's test ran there"};
}

MaybeHint missingLinkDependency(const Reading &reading) {
  const Failure &failure = reading.failure;
  if (failure.kind != FailureKind::Link || failure.symbols.empty() ||
      contains(failure.message, "duplicate"))
    return std::nullopt;
  constexpr auto confirm = "the library that defines the symbol is not among the link components "
                           "of the one that uses it";
  if (reading.tree == nullptr)
    return Hint{Cause::MissingLinkDependency,
                "that is the usual reason for an undefined symbol on only some bots; with --repo, "
                "culprit checks the libraries",
                confirm};
  const auto missing = linkFactsOf(failure, *reading.tree, *reading.index).missingDependency;
  if (!missing)
    return std::nullopt;
  const auto &[user, definer] = *missing;
  return Hint{Cause::MissingLinkDependency,
              fmt::format("{} uses {}, which {} defines, and {} does not list {}",
                          user.library.name, definer.symbol, definer.library.name,
                          user.library.listFile, definer.library.component()),
              confirm};
}

/// Why the bot may lack the back end, or "".
std::string whyBackendMayLack(const Reading &reading, const Backend &backend) {
  static const Regex refused(
      "No available targets are compatible|unable to get target for|invalid target");
  static const Regex runsBackend(R"(^-(?:O[1-3sz]?|S|emit-obj)$)");
  if (const auto built = buildsBackend(reading.origin.configuration.kept, backend.name))
    return *built ? "" : "the bot does not build it";
  if (refused.matches(reading.failure.message) || refused.matches(reading.failure.actual))
    return "the tool says that it lacks the target";
  const std::string builder = toLower(reading.origin.builder);
  const auto &commands = reading.subject.test.commands;
  const bool optimises = std::ranges::any_of(commands, [](const RunCommand &command) {
    return contains(command.program, "clang") &&
           std::ranges::any_of(command.arguments,
                               [](auto &word) { return runsBackend.matches(word); });
  });
  const bool namedForAnother =
      std::ranges::any_of(split(builder, "-"), [&](const std::string &word) {
        const Backend *named = reading.rules.backendFor(word);
        return named != nullptr && named != &backend;
      });
  if (optimises && namedForAnother && !reading.origin.configuration.known)
    return "the RUN line runs its passes, and this bot may not build it";
  return "";
}

MaybeHint missingRequires(const Reading &reading) {
  const LitTest &test = reading.subject.test;
  if (reading.failure.test.empty())
    return std::nullopt;
  for (const Backend *backend : test.backends(reading.rules)) {
    // A folder named for a back end has a lit.local.cfg that requires it.
    if (contains(test.requirements, featureOf(*backend)) ||
        contains(test.path, "/" + backend->name + "/"))
      continue;
    if (const std::string why = whyBackendMayLack(reading, *backend); !why.empty())
      return Hint{Cause::MissingRequires,
                  fmt::format("the test uses the {} back end: {}", backend->name, why),
                  fmt::format("it fails with the bot's configuration and passes with {} added; "
                              "then it needs 'REQUIRES: {}'",
                              backend->name, featureOf(*backend))};
  }
  const auto assertions = settingOf(reading.origin.configuration.kept, "LLVM_ENABLE_ASSERTIONS");
  static const Regex refused("Unknown command line argument '--?debug|Statistics are disabled");
  const bool lacking = (assertions && !isTrue(*assertions)) ||
                       refused.matches(reading.failure.message) ||
                       refused.matches(reading.failure.actual);
  if (!lacking || !test.needsAssertions() || contains(test.requirements, "asserts"))
    return std::nullopt;
  return Hint{Cause::MissingRequires, "a RUN line needs assertions, which this bot does not have",
              "it passes with LLVM_ENABLE_ASSERTIONS=ON; then it needs 'REQUIRES: asserts'"};
}

std::optional<GitCommit> writerOfFailingLine(const Reading &reading) {
  const Failure &failure = reading.failure;
  if (reading.range == nullptr || failure.kind != FailureKind::FileCheck || failure.line == 0)
    return std::nullopt;
  const Repository &repository = reading.tree->repository;
  const auto id = recentWriterOfLine(repository, reading.range->bad().id, failure.file,
                                     failure.line, reading.range->good().time - collisionSeconds);
  return id ? std::optional(repository.commit(*id)) : std::nullopt;
}

MaybeHint collision(const Reading &reading) {
  const auto writer = writerOfFailingLine(reading);
  if (!writer)
    return std::nullopt;
  const Repository &repository = reading.tree->repository;
  // A test that came with no code most likely passed then, so the others are weighed without it.
  double others = 1;
  const auto own =
      std::ranges::find(reading.suspects, writer->id, [](auto &one) { return one.commit.id; });
  if (own != reading.suspects.end() &&
      std::ranges::all_of(repository.changes(writer->parents.at(0), writer->id),
                          [](const FileChange &change) { return isInTestFolder(change.path); }))
    others = std::min(1.0, 4 * (1 - own->probability));
  for (const Suspect &suspect : reading.suspects) {
    constexpr double worthAHint = 0.1;
    if (suspect.probability < worthAHint * others || suspect.commit.id == writer->id ||
        !isAncestor(repository, writer->id, suspect.commit.id))
      continue;
    const std::int64_t gap = repository.commit(suspect.commit.id).time - writer->time;
    if (gap <= collisionSeconds)
      return Hint{Cause::Collision,
                  fmt::format("{} wrote the failing line only {} before {}, whose premerge run may "
                              "not have seen it",
                              shortId(writer->id), formatDuration(static_cast<double>(gap)),
                              shortId(suspect.commit.id)),
                  "the test passes with the first commit alone, and fails with both"};
  }
  return std::nullopt;
}

MaybeHint wrongTest(const Reading &reading) {
  static const Regex decoration(R"(^.*?[\w}]:\s*|\W)");
  static const Regex punctuation(R"(\W)");
  constexpr auto confirm = "the tool's output is the same with and without the commit's code";
  const Failure &failure = reading.failure;
  if (failure.kind != FailureKind::FileCheck)
    return std::nullopt;
  if (const auto writer = writerOfFailingLine(reading);
      writer && !reading.suspects.empty() && writer->id == reading.suspects[0].commit.id)
    return Hint{Cause::WrongTest,
                fmt::format("{} wrote the failing line itself", shortId(writer->id)), confirm};
  if (!reading.origin.premerge || !failure.note.empty())
    return std::nullopt;
  const std::string expected = decoration.replaceAll(failure.expected, "");
  if (!expected.empty() && contains(failure.message, "not found") &&
      expected == punctuation.replaceAll(failure.actual, ""))
    return Hint{Cause::WrongTest, "the CHECK line differs from a real line only in punctuation",
                confirm};
  if (reading.tree != nullptr && reading.subject.test.text.empty())
    return Hint{Cause::WrongTest,
                "the tree does not have this test, so the pull request may have added it", confirm};
  return std::nullopt;
}

MaybeHint crashedCompiler(const Reading &reading) {
  if (reading.failure.kind != FailureKind::Compile ||
      !toLower(reading.failure.message).starts_with("internal compiler error"))
    return std::nullopt;
  return Hint{Cause::Regression,
              "the bot's own compiler crashed on this file, which is that compiler's bug; a commit "
              "may have exposed it, and can work around it",
              "the same commit builds with another version of the compiler; if a second try with "
              "the same version works, the machine is at fault"};
}

/// What rules/logs.toml says about the runtime's last words.
MaybeHint knownAbort(const Reading &reading) {
  const auto &parts = reading.failure.signature.parts();
  const auto message = parts.find("message");
  for (const Wording &wording : reading.rules.aborts)
    if (!wording.hint.empty() && message != parts.end() && message->second.contains(wording.name))
      return Hint{Cause::Regression, wording.hint, wording.confirm};
  return std::nullopt;
}

/// Whether the RUN line starts a program that the test built, by itself or through a runner.
bool runsOwnProgram(std::string_view command) {
  static const Regex built(R"(\.tmp[\w-]*(?:\.exe|\.out)?$|\.tmp[^/\\]*[/\\]|[/\\]Output[/\\])");
  static const Regex runner(R"(^(?:env|not|timeout|setarch|taskset|python[\d.]*|qemu-.*)$|\.py$)");
  static const Regex ofRunner(R"(^-|^\w+=|^[\d.]+[smh]?$)");
  return std::ranges::any_of(splitCommands(command), [](const Strings &words) {
    const auto program = std::ranges::find_if(words, [](const std::string &word) {
      return !runner.matches(programName(word)) && !ofRunner.matches(word);
    });
    if (program == words.end() || built.matches(*program))
      return program != words.end();
    // A runner's option may have a value of its own, as in "qemu-arm -L /sysroot".
    return program != words.begin() && (program - 1)->starts_with('-') &&
           *(program - 1) != "--crash" && !isIn("-o", words) && built.matches(words.back());
  });
}

/// Whether it has a tool interpret the test's program, or compile it in memory and run it.
bool interpretsOwnProgram(std::string_view command) {
  static const Regex tool(R"(^(?:lli|llvm-jitlink|clang-repl|mlir-(?:cpu-)?runner)$)");
  return std::ranges::any_of(commandsOf(command),
                             [](const RunCommand &one) { return tool.matches(one.program); });
}

MaybeHint ownProgramDied(const Reading &reading) {
  static const Regex ofTool(R"(^(?:llvm|clang|mlir|flang|lld)(?:::|/(?:lib|include|tools)/))");
  const Failure &failure = reading.failure;
  if (failure.kind != FailureKind::Crash)
    return std::nullopt;
  constexpr auto confirm = "'culprit bisect' finds the commit, which may be in the compiler, in a "
                           "library that the program uses, or in the test";
  // MLIR links what is in test/lib into its tools.
  if ((isInTestFolder(failure.file) && !contains(failure.file, "test/lib/")) ||
      contains(failure.file, "/unittests/"))
    return Hint{Cause::Regression,
                "a check in the test's own program failed, so that program got a wrong result",
                confirm};
  const bool inTool = !failure.pass.empty() || ofTool.matches(failure.file) ||
                      std::ranges::any_of(failure.frames, [](const Frame &frame) {
                        return ofTool.matches(frame.function);
                      });
  // Only an assertion's file tells an interpreter's death from its program's.
  const bool isOwn = runsOwnProgram(failure.command) ||
                     (!failure.file.empty() && interpretsOwnProgram(failure.command));
  if (inTool || failure.test.empty() || !isOwn)
    return std::nullopt;
  return Hint{Cause::Regression, "the program that the test built died when it ran", confirm};
}

constexpr std::array hinters = {staleOutput, missingLinkDependency, missingRequires, collision,
                                wrongTest,   crashedCompiler,       knownAbort};

} // namespace

std::string featureOf(const Backend &backend) {
  return toLower(backend.name) + "-registered-target";
}

std::vector<Hint> hintsFor(const Reading &reading) {
  std::vector<Hint> hints;
  for (const auto hinter : hinters)
    if (auto hint = hinter(reading))
      hints.push_back(std::move(*hint));
  if (auto hint = hints.empty() ? ownProgramDied(reading) : std::nullopt)
    hints.push_back(std::move(*hint));
  const FailureKind kind = reading.failure.kind;
  const bool died = kind == FailureKind::Crash || kind == FailureKind::Sanitizer;
  const bool suspected = !reading.suspects.empty() && reading.suspects[0].probability > 0.5;
  if (hints.empty() && (died || suspected))
    hints.push_back({Cause::Regression,
                     died ? "the tool itself died" : "a likely commit changed the code under test",
                     "'culprit bisect' finds the commit, and shows the output before and after"});
  return hints;
}

} // namespace culprit
