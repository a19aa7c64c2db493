#include "ci/BotConfiguration.h"

#include "model/CMakeSettings.h"
#include "text/ShellWords.h"

#include <fmt/core.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

namespace culprit {
namespace {

void sortSettings(const Strings &command, bool buildFailure, const Rules &rules,
                  BotConfiguration &bot) {
  for (size_t index = 0; index < command.size(); ++index) {
    std::string argument = command[index];
    if ((argument == "-D" || argument == "-C") && index + 1 < command.size())
      argument += command[++index];
    if (argument.starts_with("-C"))
      bot.unmatched.push_back(fmt::format("settings in the cache file {}, which is not replayed",
                                          programName(argument.substr(2))));
    const auto setting = parseSetting(argument);
    if (!setting)
      continue;
    const bool allowed = std::ranges::any_of(rules.settings, [&](const Setting &rule) {
      return (buildFailure || !rule.buildOnly) && rule.name.matches(setting->first) &&
             rule.value.matches(setting->second);
    });
    if (allowed)
      bot.kept.push_back(fmt::format("-D{}={}", setting->first, setting->second));
    else
      addOnce(bot.dropped, setting->first);
    if (setting->first == "LLVM_USE_LINKER" ||
        (setting->first == "LLVM_ENABLE_LLD" && isTrue(setting->second)))
      bot.linker = isTrue(setting->second) ? "lld" : setting->second;
    if (setting->first == "CMAKE_CXX_COMPILER" && bot.compiler.empty() &&
        contains(setting->second, "clang"))
      bot.compiler = "clang";
  }
  // It becomes part of a command line.
  if (!isIn(bot.linker, Strings{"bfd", "gold", "lld", "mold"}))
    bot.linker.clear();
}

void compareHosts(const ParsedLog &log, const Rules &rules, BotConfiguration &bot) {
  static const Regex windows(R"((?i)\bwin(?:dows|64|32)?\b|\bmsvc\b|\.exe\b|\.obj$)");
  static const Regex apple(R"((?i)darwin|macos|/Users/)");
  static const Regex laterStage(R"((?i)stage ?[2-9]|bootstrap)");
  std::string evidence = log.hostTriple + " " + log.origin.builder;
  for (const Failure &failure : log.failures)
    evidence += " " + failure.command.substr(0, failure.command.find(' '));
  if (windows.matches(evidence) || bot.compiler == "msvc")
    bot.unmatched.emplace_back("Windows");
  else if (apple.matches(evidence))
    bot.unmatched.emplace_back("macOS");

  // A builder's name may give the architecture that it runs on, but also a GPU that it targets.
  const Backend *here = rules.backendFor(llvm::sys::getProcessTriple());
  for (const std::string &word :
       log.hostTriple.empty() ? split(log.origin.builder, "- ") : Strings{log.hostTriple}) {
    const Backend *theirs = rules.backendFor(toLower(word));
    if (theirs == nullptr || theirs->name == "AMDGPU" || theirs->name == "NVPTX")
      continue;
    if (theirs != here)
      bot.unmatched.push_back(fmt::format("another architecture ({})", word));
    break;
  }
  if (laterStage.matches(log.origin.step))
    bot.unmatched.emplace_back("a second stage, compiled by the commit's own Clang");
}

/// Where no cmake command is known: the settings without which these failures could not occur.
Strings impliedSettings(const ParsedLog &log, const Rules &rules) {
  static const Regex sanitizer(
      "^(?:(Address|HWAddress|Memory|Thread|Undefined)|Leak)\\w*Sanitizer");
  Strings settings;
  if (contains(log.origin.builder, "expensive"))
    settings.emplace_back("-DLLVM_ENABLE_EXPENSIVE_CHECKS=ON");
  for (const Failure &failure : log.failures) {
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

BotConfiguration configurationOf(const ParsedLog &log, const Rules &rules) {
  return narrowedTo(log.failures, wholeConfigurationOf(log, rules), rules);
}

BotConfiguration narrowedTo(const std::vector<Failure> &failures, BotConfiguration bot,
                            const Rules &rules) {
  sortSettings(std::exchange(bot.kept, {}), std::ranges::any_of(failures, &Failure::isBuildFailure),
               rules, bot);
  return bot;
}

BotConfiguration wholeConfigurationOf(const ParsedLog &log, const Rules &rules) {
  BotConfiguration bot = {
      .known = !log.cmakeCommand.empty(), .compiler = log.compiler, .linker = log.linker};
  sortSettings(bot.known ? log.cmakeCommand : impliedSettings(log, rules), /*buildFailure=*/true,
               rules, bot);
  compareHosts(log, rules, bot);
  return bot;
}

} // namespace culprit
