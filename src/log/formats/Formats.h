#pragma once

#include "culprit/model/Failure.h"
#include "log/Block.h"
#include "log/Paths.h"

namespace culprit {

/// A block's lines, sorted by what they are.
struct Evidence {
  const LogContext &context;
  Block::Kind kind = Block::Kind::Loose;
  /// What the failing command printed, without lit's own lines and FileCheck's dump.
  Strings output;
  /// The input that FileCheck dumped, which may hold a crash that was piped into it.
  Strings dumped;
  /// The number that each of those lines has in the input.
  std::vector<int> dumpedNumbers;
  /// The first of the dump's own lines that marks an error.
  std::string dumpedError;
  /// The failing RUN line.
  std::string command;
  int runLine = 0;
  /// Every RUN line, where lit does not say which one failed.
  Strings candidates;
  /// The exit status of each command of that line that failed, and of the whole test.
  Strings statuses;
  std::string exitCode;
  /// The programs that lit says failed.
  Strings failedPrograms;
  /// lit's line about the timeout that it reached.
  std::string timeout;
  /// A Google Test program's output, which has no RUN lines.
  bool fromUnitTest = false;

  bool fromTest() const {
    return kind == Block::Kind::Test || runLine > 0 || !exitCode.empty() || !statuses.empty();
  }
  /// The RUN line has a `not`, so error messages are what the test wants.
  bool expectsFailure() const;
  /// The first line of `output` that the pattern matches.
  Match find(const Regex &pattern) const;
};

/// Reads lit's framing of a test's output, for either shell and any lit from 13 on.
Evidence sortLines(const Strings &lines, Block::Kind kind, const LogContext &context);

/// One way in which things fail.
struct Format {
  /// A pattern for the lines that can start such a failure in a log with no other structure.
  const char *trigger;
  /// Fills in `failure`, including its part of the signature. False where this is not what failed.
  bool (*read)(const Evidence &evidence, Failure &failure);
};

extern const Format infraFormat;
extern const Format litStatusFormat;
extern const Format sanitizerFormat;
extern const Format crashFormat;
extern const Format unitTestFormat;
extern const Format fileCheckFormat;
extern const Format exitCodeFormat;
extern const Format toolErrorFormat;
extern const Format configureFormat;
extern const Format compileFormat;
extern const Format linkFormat;
extern const Format edgeFormat;

std::string formatTriggers(const Rules &rules);
/// Only a Google Test shard, or the output of several compilers, gives several failures.
std::vector<Failure> readBlock(const Block &block, const Strings &lines, const LogContext &context);
/// A test that failed with lit's result `code`, and whose output is not known.
Failure listedFailure(const std::string &test, std::string_view code);
/// Adds the test's name to the signature.
void signTest(Failure &failure);
/// Sets the kind, in the signature too.
void setKind(Failure &failure, FailureKind kind);

// Shared between formats.
const Trouble *troubleIn(std::string_view line, const Rules &rules);
/// Sets the message, file and line, where `text` is worded as the rule says. The evidence is
/// searched for what rules the wording out.
bool readWording(const Wording &wording, std::string_view text, const Evidence &evidence,
                 Failure &failure);
/// Whether the line is a compiler's diagnostic or the source below one, which may say anything.
bool quotesSource(const Strings &lines, size_t index);
/// Joins the lines of an error that a mail program wrapped.
void rejoinWrappedLines(Strings &lines);
/// Gives an error its own lines, where it stands in a sentence or in one long string.
void takeErrorsOutOfProse(Strings &lines);
/// Whether the line is a person's heading or sentence, and no program's output.
bool onlyMentionsFailure(std::string_view line);
/// The first line that calls itself an error, or that is an exception of Python's.
std::optional<Failure> readBareError(const Strings &lines, const LogContext &context);
/// The innermost pass of an MLIR pipeline that failed, or "".
std::string failedMlirPass(const Strings &lines);
/// Whether rules/frames.toml says that a frame with this function or file explains nothing.
bool isSkippedFrame(std::string_view name, const Rules &rules);
/// Sets the file and line to where the first Python traceback left the project's own code.
bool readTraceback(const Strings &lines, const LogContext &context, Failure &failure);
/// What says that a process died, where no message says why, or "".
std::string deathOf(const Evidence &evidence, const Strings &lines);
/// The names of the first two frames, in a form that is the same in every build.
std::string topOfStack(const Failure &failure);
/// The first stack trace in `lines`. Sets `failure.frames`, and returns the name of the innermost
/// meaningful function, or "" where frames without symbols may hide it.
std::string readStack(const Strings &lines, const LogContext &context, Failure &failure);
/// The lines in which to look for a crash: the output, and the dump unless the test expects one.
Strings linesThatMayShowCrash(const Evidence &evidence);
/// The Google Test case that was running when the output ended, or "".
std::string runningCase(const Evidence &evidence);
/// The output of each compiler, where no build tool shows where one ends and the next begins.
std::vector<Strings> splitCompilations(const Strings &lines);
/// A shard's failed cases, as (name, lines). Empty for any other output.
std::vector<std::pair<std::string, Strings>> splitShard(const Strings &lines);

} // namespace culprit
