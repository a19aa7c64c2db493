#include "ci/BotConfiguration.h"

#include "model/CMakeSettings.h"
#include "text/ShellWords.h"

#include <fmt/format.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

namespace culprit {
namespace {

/// What the rules allow of the value. Empty where that is nothing.
std::optional<std::string> allowedValue(const std::string &name, const std::string &value,
                                        bool buildFailure, const Rules &rules) {
  for (const Setting &rule : rules.settings) {
    if (!rule.name.matches(name) || (rule.except && rule.except->matches(name)) ||
        (rule.buildOnly && !buildFailure))
      continue;
    Strings words = split(value, " ");
    std::erase_if(words, [&](const std::string &word) { return !rule.value.matches(word); });
    if (rule.eachWord ? !words.empty() || trim(value).empty() : rule.value.matches(value))
      return rule.eachWord ? join(words, " ") : value;
  }
  return std::nullopt;
}

void noteToolchain(const std::string &name, const std::string &value, BotConfiguration &bot) {
  if (name == "LLVM_USE_LINKER" || (name == "LLVM_ENABLE_LLD" && isTrue(value)))
    bot.linker = isTrue(value) ? "lld" : value;
  if (name == "CMAKE_CXX_COMPILER" && bot.compiler.empty() && contains(value, "clang"))
    bot.compiler = "clang";
}

void sortSettings(const Strings &command, bool buildFailure, const Rules &rules,
                  BotConfiguration &bot) {
  for (size_t index = 0; index < command.size(); ++index) {
    std::string argument = command[index];
    if (isIn(argument, Strings{"-D", "-C", "-B"}) && index + 1 < command.size())
      argument += command[++index];
    const std::string path = normalPath(
        argument.starts_with('-') ? trim(argument.substr(std::min<size_t>(2, argument.size())))
                                  : argument);
    if (argument.starts_with("-C"))
      addOnce(bot.cacheFiles, path);
    else if (!argument.starts_with('-') || argument.starts_with("-S"))
      bot.onlyRuntimes |= baseName(path) == "runtimes";
    const auto setting = parseSetting(argument);
    if (!setting)
      continue;
    const auto value = allowedValue(setting->first, setting->second, buildFailure, rules);
    if (value)
      bot.kept.push_back(fmt::format("-D{}={}", setting->first, *value));
    if (!value || split(*value, " ") != split(setting->second, " "))
      addOnce(bot.dropped, setting->first);
    noteToolchain(setting->first, setting->second, bot);
  }
  // It becomes part of a command line.
  if (!isIn(bot.linker, Strings{"bfd", "gold", "lld", "mold"}))
    bot.linker.clear();
}

void compareHosts(const ParsedLog &log, const Rules &rules, BotConfiguration &bot) {
  static const Regex windows(R"((?i)\bwin(?:dows|64|32)?\b|\bmsvc\b|\.exe\b|\.obj$)");
  static const Regex apple(R"((?i)darwin|macos|/Users/)");
  static const Regex otherSystem(R"((?i)\b(?:aix|solaris|freebsd|netbsd|openbsd|zos))");
  std::string evidence = log.hostTriple + " " + log.origin.builder;
  for (const Failure &failure : log.failures)
    evidence += " " + failure.command.substr(0, failure.command.find(' '));
  if (windows.matches(evidence) || bot.compiler == "msvc")
    bot.unmatched.emplace_back("Windows");
  else if (apple.matches(evidence))
    bot.unmatched.emplace_back("macOS");
  else if (const Match system = otherSystem.search(evidence))
    bot.unmatched.push_back(fmt::format("another system ({})", system[0]));
  const bool isLinux = bot.unmatched.empty();

  // A builder's name may give the architecture that it runs on, but also a GPU that it targets.
  const Backend *here = rules.backendFor(llvm::sys::getProcessTriple());
  for (const std::string &word :
       log.hostTriple.empty() ? split(log.origin.builder, "- ") : Strings{log.hostTriple}) {
    const Host *host = rules.hostFor(toLower(word));
    const Backend *theirs = rules.backendFor(host != nullptr ? host->triple : toLower(word));
    if (theirs == nullptr || theirs->name == "AMDGPU" || theirs->name == "NVPTX")
      continue;
    if (theirs == here)
      break;
    bot.unmatched.push_back(fmt::format("another architecture ({})", word));
    if (host == nullptr || !isLinux)
      break;
    bot.host = host->triple;
    // Without this host's back end, tests that name no triple would not run at all.
    static const Regex plain(R"(^\w[\w.-]*$)");
    if (here != nullptr && buildsBackend(bot.kept, here->name) == false &&
        !settingOf(bot.kept, "LLVM_DEFAULT_TARGET_TRIPLE"))
      bot.kept.push_back("-DLLVM_DEFAULT_TARGET_TRIPLE=" +
                         (plain.matches(log.hostTriple) ? log.hostTriple : host->triple));
    break;
  }
}

void findFirstStage(const ParsedLog &log, const Rules &rules, BotConfiguration &bot) {
  bot.secondStage = isLaterStage(log);
  if (!bot.secondStage)
    return;
  BotConfiguration first;
  sortSettings(log.firstCMakeCommand, /*buildFailure=*/false, rules, first);
  bot.firstStage = first.kept;
}

/// With a C++ library that it has not instrumented, MemorySanitizer reports faults that are none.
void leaveOutMemorySanitizer(BotConfiguration &bot) {
  static const Regex setting(R"(^-DLLVM_USE_SANITIZER=.*Memory)");
  static const Regex flag(R"(\s*-fsanitize(?:=[\w,-]*\bmemory[\w,-]*|-memory-[\w-]+))");
  Strings kept;
  for (const std::string &one : bot.kept) {
    if (!setting.matches(one))
      kept.push_back(flag.replaceAll(one, ""));
    if (setting.matches(one) || flag.matches(one)) {
      addOnce(bot.dropped, parseSetting(one).value_or(std::pair("", "")).first);
      addOnce(bot.unmatched, memorySanitizer);
    }
  }
  bot.kept = kept;
}

/// Where no cmake command is known: the settings without which these failures could not occur.
Strings impliedSettings(const ParsedLog &log, const Rules &rules) {
  static const Regex sanitizer(
      "^(?:(Address|HWAddress|Memory|Thread|Undefined)|Leak)\\w*Sanitizer");
  Strings settings;
  if (contains(log.origin.builder, "expensive"))
    settings.emplace_back("-DLLVM_ENABLE_EXPENSIVE_CHECKS=ON");
  if (contains(log.origin.builder, "reverse-iteration"))
    settings.emplace_back("-DLLVM_REVERSE_ITERATION=ON");
  for (const Failure &failure : log.failures) {
    // Of LLVM's component libraries, only such a build makes shared ones.
    static const Regex shared(R"(^lib/lib(?:LLVM|clang|lld|MLIR)[A-Z]\w*\.so)");
    if (shared.matches(failure.target))
      addOnce(settings, "-DBUILD_SHARED_LIBS=ON");
    // The runtimes' tests turn a sanitizer on themselves.
    const Suite *suite = rules.suiteNamed(failure.test.substr(0, failure.test.rfind(" :: ")));
    const Project *project = suite != nullptr ? rules.projectOf(suite->directory) : nullptr;
    if (const Match match = sanitizer.search(failure.message);
        match && project != nullptr && project->builtBy != "runtimes") {
      settings.push_back("-DLLVM_USE_SANITIZER=" + (match[1].empty() ? "Address" : match.str(1)));
      break;
    }
  }
  return settings;
}

} // namespace

bool isLaterStage(const ParsedLog &log) {
  static const Regex named(R"((?i)stage ?[2-9]|\bcheck [2-9]\b|bootstrap)");
  static const Regex justBuilt(R"((?i)(?:stage ?1|build0|llvm_build|\.install)[^/]*/bin/clang)");
  return named.matches(log.origin.step) ||
         justBuilt.matches(settingOf(log.cmakeCommand, "CMAKE_CXX_COMPILER").value_or(""));
}

BotConfiguration configurationOf(const ParsedLog &log, const Rules &rules) {
  return narrowedTo(log.failures, wholeConfigurationOf(log, rules), rules);
}

BotConfiguration narrowedTo(const std::vector<Failure> &failures, BotConfiguration bot,
                            const Rules &rules) {
  sortSettings(std::exchange(bot.kept, {}), std::ranges::any_of(failures, &Failure::isBuildFailure),
               rules, bot);
  // These failures show before any program runs, and a build of the runtimes has its own libc++.
  if (!bot.onlyRuntimes && !std::ranges::all_of(failures, [](const Failure &failure) {
        return failure.kind == FailureKind::Compile || failure.kind == FailureKind::Link ||
               failure.kind == FailureKind::Configure;
      }))
    leaveOutMemorySanitizer(bot);
  return bot;
}

BotConfiguration wholeConfigurationOf(const ParsedLog &log, const Rules &rules) {
  BotConfiguration bot = {
      .known = !log.cmakeCommand.empty(), .compiler = log.compiler, .linker = log.linker};
  sortSettings(bot.known ? log.cmakeCommand : impliedSettings(log, rules), /*buildFailure=*/true,
               rules, bot);
  compareHosts(log, rules, bot);
  findFirstStage(log, rules, bot);
  return bot;
}

} // namespace culprit
