// The passes and options that the RUN lines name, and the pass that was running in a crash.

#include "locate/signals/Signals.h"

#include <fmt/core.h>

#include <cmath>

namespace culprit {
namespace {

/// The classes that a pass registry gives for `name`.
Strings registeredClasses(const Mapping &mapping, const std::string &name) {
  static const Regex className(R"(\b[A-Z][A-Za-z0-9]{3,}\b)");
  const Regex entry(fmt::format(R"([A-Z_]+\(\s*"{}",\s*([^\n]*))", Regex::quote(name)));
  Strings classes;
  for (const std::string &path : mapping.index->filesWith(Role::Literal, name)) {
    if (!path.ends_with("Registry.def") || mapping.isForOtherBackend(path))
      continue;
    const std::string text = mapping.tree->read(path).value_or("");
    for (const Match &match : entry.searchAll(text))
      addOnce(classes, className.search(match[1])[0]);
  }
  return classes;
}

Strings filesOfPass(const Mapping &mapping, const std::string &name) {
  Strings files = mapping.index->filesWith(Role::Pass, name);
  for (const std::string &owner : registeredClasses(mapping, name))
    for (const std::string &path : mapping.index->filesWith(Role::Defines, owner + "::run"))
      addOnce(files, path);
  // MLIR declares a pass in TableGen, and implements it by deriving from the generated base.
  for (const std::string &path : Strings(files)) {
    const std::string text = path.ends_with(".td") ? mapping.tree->read(path).value_or("") : "";
    const Regex record(fmt::format(R"(def (\w+)\s*:\s*\w*Pass<\s*"{}")", Regex::quote(name)));
    if (const Match match = record.search(text))
      if (Strings users = mapping.index->filesWith(Role::Mention, match.str(1) + "Base");
          !users.empty())
        return users;
  }
  return files;
}

void mapPass(Mapping &mapping, const std::string &name, double weight, std::string_view how) {
  const Strings files = filesOfPass(mapping, name);
  mapping.share(files, weight, fmt::format("it implements '{}', {}", name, how));
  mapping.share(mapping.index->filesWith(Role::DebugType, name),
                files.empty() ? weight : weight / 2, fmt::format("its DEBUG_TYPE is '{}'", name));
}

Strings passesOf(const RunCommand &command) {
  static const Regex pass(
      R"((?:print|require|verify)<[\w-]+>|([A-Za-z][\w.-]*)(?:<[^>]*>|\{[^}]*\})?(\()?)");
  Strings names;
  for (const char *option : {"passes", "p", "pass-pipeline", "run-pass", "start-before",
                             "stop-after", "debug-only", "print-after"})
    for (const std::string &pipeline : optionValues(command, option))
      for (const Match &match : pass.searchAll(pipeline))
        if (match[2].empty() && match[1] != "verify" && match[1] != "default")
          addOnce(names, match[1].empty() ? match[0] : match[1]);
  return names;
}

void mapOption(Mapping &mapping, const RunCommand &command, std::string_view word) {
  // These files declare the options that nearly every test passes.
  static const Regex everyday("/tools/|CommandFlags|TargetPassConfig|TargetOptions");
  const std::string name(word.substr(0, word.find('=')).substr(word.find_first_not_of('-')));
  Strings files = mapping.index->filesWith(Role::Option, name);
  if (files.empty() && command.program.ends_with("opt") && name.size() > 2)
    mapPass(mapping, name, 6, "which the test runs");
  if (std::ranges::none_of(files, [](const std::string &path) { return everyday.matches(path); }))
    mapping.share(files, 3, fmt::format("it defines the option -{}", name));
}

} // namespace

void mapPasses(Mapping &mapping) {
  Strings passes;
  Strings options;
  for (const RunCommand &command : mapping.subject.test.commands) {
    if (const Tool *tool = mapping.rules.toolFor(command.program); tool != nullptr && tool->helper)
      continue;
    for (const std::string &name : passesOf(command))
      addOnce(passes, name);
    for (const std::string &word : command.arguments) {
      const std::string option = word.substr(0, word.find('='));
      if (word.starts_with('-') && option.find_first_not_of('-') != std::string::npos &&
          !isIn(option, options)) {
        options.push_back(option);
        mapOption(mapping, command, word);
      }
    }
  }
  for (const std::string &name : passes)
    mapPass(mapping, name, 7 / std::sqrt(passes.size()), "which the test runs");

  if (const auto &failure = mapping.subject.failure; failure && !failure->pass.empty()) {
    // The old pass manager prints a pass's description instead of its name.
    const std::string name = failure->pass.substr(0, failure->pass.find('<'));
    if (contains(name, " "))
      mapping.share(mapping.index->filesWith(Role::Literal, failure->pass), 7,
                    fmt::format("it has the running pass, '{}'", failure->pass));
    else
      mapPass(mapping, name, 7, "the running pass");
  }
}

} // namespace culprit
