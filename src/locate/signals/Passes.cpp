// The passes and options that the RUN lines name, and the pass that was running in a crash.

#include "locate/signals/Signals.h"

#include <fmt/format.h>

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

void mapPass(Mapping &mapping, const std::string &name, double weight, std::string_view how) {
  const Strings files = filesOfPass(mapping, name);
  mapping.share(files, weight, fmt::format("it implements '{}', {}", name, how));
  mapping.share(mapping.index->filesWith(Role::DebugType, name),
                files.empty() ? weight : weight / 2, fmt::format("its DEBUG_TYPE is '{}'", name));
}

bool isHelper(const RunCommand &command, const Rules &rules) {
  const Tool *tool = rules.toolFor(command.program);
  return tool != nullptr && tool->helper;
}

} // namespace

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
  // MLIR's tools, and opt before LLVM 16, take a pass as an option.
  static const Regex flag(R"(^--?([a-z][\w-]{2,})(?:=|$))");
  if (command.program.ends_with("opt"))
    for (const std::string &word : command.arguments)
      if (const Match match = flag.search(word); match[1] != "verify")
        addOnce(names, match[1]);
  return names;
}

void mapOptions(Mapping &mapping) {
  // These files declare the options that nearly every test passes.
  static const Regex everyday("/tools/|CommandFlags|TargetPassConfig|TargetOptions");
  for (const auto &[name, weight] : mapping.names.at(Place::Option))
    if (const Strings files = mapping.index->filesWith(Role::Option, name);
        std::ranges::none_of(files, [](const std::string &path) { return everyday.matches(path); }))
      mapping.share(files, 4 * weight,
                    weight > 0.3 ? fmt::format("it defines the option -{}", name) : "");
}

void mapDriverOptions(Mapping &mapping) {
  std::vector<Lead> leads;
  for (const auto &[name, weight] : mapping.names.at(Place::Option))
    for (const char *suffix : {"", "_EQ"})
      leads.push_back({Role::Mention, "OPT_" + name + suffix, weight, "-" + name});
  followLeads(mapping, leads, 7, "it reads the option {}");
}

void mapCheckers(Mapping &mapping) {
  Strings checkers;
  for (const RunCommand &command : mapping.subject.test.commands)
    for (const std::string &list : optionValues(command, "analyzer-checker"))
      for (const std::string &checker : split(list, ","))
        if (contains(checker, ".") && !checker.starts_with("debug."))
          addOnce(checkers, checker);
  for (const std::string &checker : checkers)
    mapping.share(
        mapping.index->filesWith(Role::Class, checker.substr(checker.rfind('.') + 1) + "Checker"),
        7 / std::sqrt(checkers.size()),
        fmt::format("it implements '{}', which the test runs", checker));
}

void mapPasses(Mapping &mapping) {
  Strings passes;
  for (const RunCommand &command : mapping.subject.test.commands)
    if (!isHelper(command, mapping.rules))
      for (const std::string &name : passesOf(command))
        addOnce(passes, name);
  std::erase_if(passes, [&](const std::string &name) {
    return filesOfPass(mapping, name).empty() && mapping.index->find(Role::DebugType, name).empty();
  });
  // Each pass manager has its own name for a pass.
  std::set<Strings> distinct;
  for (const std::string &name : passes)
    distinct.insert(filesOfPass(mapping, name));
  for (const std::string &name : passes)
    mapPass(mapping, name, 7 / std::sqrt(passes.size() * distinct.size()), "which the test runs");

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
