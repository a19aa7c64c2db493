#include "check/Compiling.h"

#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

#include <array>

namespace culprit {
namespace {

/// Returns whether it passed.
bool buildsCleanly(const Check &check, ChangeTrials &trials, Account &account) {
  constexpr size_t mostSearched = 3;
  const RunResult result = trials.run(trials.atEnd(check));
  if (result.kind == RunResult::Kind::Passed)
    return true;
  std::vector<Signature> signatures;
  signatures.reserve(result.failures.size());
  for (const Failure &failure : result.failures)
    signatures.push_back(failure.signature);
  auto groups = groupByCause(signatures);
  groups.resize(std::min(groups.size(), mostSearched));
  const Tree merged = trials.change.merged();
  std::string why = result.reason;
  bool isBlamed = false;
  for (const std::vector<size_t> &group : groups) {
    const Failure &failure = result.failures[group[0]];
    const Examined examined =
        trials.lookInto(failure, checkFor(failure, &merged, trials.context.rules).value_or(check));
    isBlamed |= examined.result == Examined::Result::Blamed;
    why = fmt::format("{} ({}: {})", examined.why, failure.title(), shorten(failure.message, 200));
  }
  if (isBlamed)
    account.checked.emplace_back("the build");
  else
    account.omissions.push_back({"the build", why});
  return false;
}

/// One way in which other bots compile.
struct OtherBot {
  const CheckKind *kind;
  /// It follows "compiling".
  const char *how;
  const char *why;
  const char *fix;
};

constexpr std::array otherBots = {
    OtherBot{&noAssertionsCheck, "without assertions",
             "Bots that build without assertions, and with -Werror, will fail to compile it.",
             "Mend the warning. What only an assertion uses needs [[maybe_unused]] or #ifndef "
             "NDEBUG."},
    OtherBot{&otherCompilerCheck, "with the other of GCC and Clang",
             "Your compiler accepts it, but bots that use the other of GCC and Clang will not.",
             "Write it so that both GCC and Clang accept it."}};

/// A diagnostic keeps its words when lines or files move.
bool showsDiagnostic(const RunResult &result, const Failure &failure) {
  static const Regex place(R"(\S+:\d+(?::\d+)?)");
  const std::string words = place.replaceAll(failure.message, "");
  return std::ranges::any_of(result.failures, [&](const Failure &other) {
    return place.replaceAll(other.message, "") == words;
  });
}

Outcome sameDiagnostic(const Question &question, const RunResult &result) {
  if (result.kind != RunResult::Kind::Passed)
    return Outcome::Untestable;
  return showsDiagnostic(result, question.failure) ? Outcome::Bad : Outcome::Good;
}

/// Blames the change for the first of the source's diagnostics that the base lacks, if any.
bool blameNewDiagnostic(const OtherBot &bot, const std::string &source, const RunResult &result,
                        ChangeTrials &trials) {
  const Change &change = trials.change;
  std::vector<Check> checks;
  for (const std::string &name : change.range.namesOf(source))
    checks.push_back({.kind = bot.kind, .target = name});
  const RunResult onBase = trials.run(trials.at(0, checks[0]));
  const bool baseCompiles = !onBase.passed.empty() && onBase.passed.begin()->second;
  for (const Failure &failure : result.failures)
    // Without a base to go by, what is said of other people's headers is not the change's doing.
    if (failure.target == source && !showsDiagnostic(onBase, failure) &&
        (baseCompiles || (onBase.passed.empty() &&
                          std::ranges::count(change.files, failure.file, &FileChange::path) > 0)))
      return trials.blameFirst({.failure = failure, .judge = sameDiagnostic}, checks,
                               Diagnosis{Cause::Configuration, bot.why, bot.fix});
  return false;
}

void compileLike(const OtherBot &bot, const Strings &sources, ChangeTrials &trials,
                 Account &account) {
  const std::string what = fmt::format("compiling {}", bot.how);
  announce(fmt::format("compiling {} {}", countOf(sources.size(), "file"), bot.how));
  const RunResult result =
      trials.run(trials.atEnd({.kind = bot.kind, .target = join(sources, "\n")}));
  if (result.kind != RunResult::Kind::Passed) {
    account.omissions.push_back({what, result.reason, Duty::Optional});
    return;
  }
  Strings rejected;
  for (const auto &[source, passed] : result.passed) {
    // One fault in a header would be reported for every file.
    if (std::ranges::count(result.failures, source, &Failure::target) > 0 &&
        blameNewDiagnostic(bot, source, result, trials))
      break;
    addOnce(rejected, passed ? "" : source);
  }
  if (rejected.size() < result.passed.size())
    account.checked.push_back(what);
  for (const std::string &source : rejected)
    account.omit(source, "file", what + " fails here for a reason outside the change",
                 Duty::Optional);
}

} // namespace

std::optional<Built> buildTouched(ChangeTrials &trials, Account &account) {
  if (!buildsCleanly({&configureCheck}, trials, account))
    return std::nullopt;
  const Workspace &workspace = trials.workspace;
  Built built = {Manifest(workspace.buildDirectory(trials.recipe()))};
  const Touched &touched = built.touched =
      touchedBy(trials.change, built.manifest, workspace.source(), *trials.recipe().userBuild,
                workspace.scratch() / "user-dependencies", trials.context.rules);
  for (const std::string &path : touched.unread)
    account.omit(path, "changed file", "nothing in your build reads it", Duty::Required);
  if (touched.targets.empty())
    return built;
  announce("compiling and linking what the change touches");
  if (!buildsCleanly({.kind = &targetsCheck, .target = join(touched.targets, "\n")}, trials,
                     account))
    return std::nullopt;
  account.checked.push_back(touched.read.empty()
                                ? "the build"
                                : "the build of " + countOf(touched.read.size(), "changed file"));
  return built;
}

void compileLikeOtherBots(const Strings &sources, ChangeTrials &trials, Account &account) {
  if (!sources.empty())
    for (const OtherBot &bot : otherBots)
      compileLike(bot, sources, trials, account);
}

} // namespace culprit
