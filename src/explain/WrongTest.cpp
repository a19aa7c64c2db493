#include "explain/Causes.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/FileCheck/FileCheck.h>
#include <llvm/Support/SourceMgr.h>

namespace culprit {
namespace {

/// Whether the CHECK line's own pattern matches anywhere in the output. Empty where it cannot be
/// judged alone, as when it uses a variable of an earlier line.
std::optional<bool> matchesSomewhere(std::string_view pattern, const std::string &output) {
  llvm::SourceMgr sources;
  bool judged = true;
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic &diagnostic, void *flag) {
        if (diagnostic.getMessage().contains("undefined variable"))
          *static_cast<bool *>(flag) = false;
      },
      &judged);
  llvm::FileCheck checker((llvm::FileCheckRequest()));
  const auto add = [&](const std::string &text) {
    llvm::SmallString<0> storage;
    const auto plain = llvm::MemoryBuffer::getMemBuffer(text);
    auto buffer = llvm::MemoryBuffer::getMemBufferCopy(checker.CanonicalizeFile(*plain, storage));
    const llvm::StringRef contents = buffer->getBuffer();
    sources.AddNewSourceBuffer(std::move(buffer), llvm::SMLoc());
    return contents;
  };
  if (checker.readCheckFile(sources, add(fmt::format("CHECK: {}\n", pattern))))
    return std::nullopt;
  const bool matches = checker.checkInput(sources, add(output));
  return judged ? std::optional(matches) : std::nullopt;
}

} // namespace

std::optional<SettledCause> checkWrongTest(const Blame &blame) {
  const RangeTrials &trials = blame.trials;
  const Failure &failure = blame.failure();
  const GitCommit &guilty = blame.commit();
  if (failure.kind != FailureKind::FileCheck || failure.line == 0 || trials.isPinned() ||
      blame.proof == Proof::Revert ||
      recentWriterOfLine(blame.repository(), guilty.id, failure.file, failure.line,
                         guilty.time - 1) != guilty.id)
    return std::nullopt;

  const Trial trial = trials.testOnParent(blame.position);
  if (blame.experiment.observe(trial).outcome != Outcome::Bad)
    return std::nullopt;
  const auto outputs = outputsOf(trial, blame);
  if (!outputs || outputs->first != outputs->second)
    return std::nullopt;

  Budget budget = Budget::forCause(blame);
  if (auto collision = checkEarlierChange(blame, budget))
    return collision;

  const std::string pattern = patternOf(failure.expected);
  const bool misplaced = contains(failure.message, "expected string") &&
                         matchesSomewhere(pattern, outputs->second).value_or(false);
  const bool unwanted = contains(failure.message, "excluded");
  Diagnosis diagnosis = {
      Cause::WrongTest,
      "The commit wrote the failing line, and the tool's output is the same with and without its "
      "code change: the expectation is wrong, or the change has no effect.",
      fmt::format("Correct line {} of {}{}.", failure.line, failure.file,
                  misplaced ? ", whose text the output has, but in another place" : ""),
      {},
      fmt::format("-{}\n+{}\n", pattern,
                  unwanted ? failure.actual : nearestLine(pattern, outputs->second))};
  if (budget.ranOut)
    diagnosis.why += " It may also have passed before another recent commit, which would take long "
                     "builds to show; --explain makes them.";
  return SettledCause{diagnosis, [&blame] { return updateCheckLines(blame); }};
}

} // namespace culprit
