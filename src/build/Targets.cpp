#include "build/Needs.h"

#include "build/ConfiguredSuites.h"
#include "text/ShellWords.h"

namespace culprit {

namespace {

/// Returns false where the command may need more than can be read from it.
bool addTargetsOf(const RunCommand &command, const Rules &rules, const TargetExists &exists,
                  Strings &targets) {
  static const Regex plugin("%(?:shlibext|pluginext|llvmshlibdir|load)");
  const Tool *tool = rules.toolFor(command.program);
  if (tool != nullptr && !tool->built)
    return true;
  const std::string &name =
      tool != nullptr && !tool->target.empty() ? tool->target : command.program;
  if (exists(name))
    addOnce(targets, name);
  // What a suite's own substitution runs is known only to its Python. A DEFINE's is in the test.
  bool readable =
      exists(name) || tool != nullptr || !name.starts_with('%') || name.starts_with("%{");
  // Tools such as llvm-reduce and xargs run others.
  for (const std::string &word : command.arguments) {
    readable &= !plugin.matches(word);
    if (const std::string other = word.substr(word.find('=') + 1); exists("bin/" + other))
      addOnce(targets, exists(other) ? other : "bin/" + other);
  }
  return readable;
}

} // namespace

Strings targetsFor(const LitTest &test, const Rules &rules, const TargetExists &exists,
                   bool everything, ConfiguredSuites *configured) {
  Strings targets;
  bool readable = true;
  for (const RunCommand &command : test.commands)
    readable &= addTargetsOf(command, rules, exists, targets);
  const auto addExisting = [&](const Strings &names) {
    bool any = false;
    for (const std::string &name : names)
      if (exists(name)) {
        addOnce(targets, name);
        any = true;
      }
    return any;
  };
  const auto addConfigured = [&] {
    return configured != nullptr && addExisting(configured->dependenciesOf(test.path));
  };
  const Suite none;
  const Suite *listed = rules.suiteOf(test.path);
  const Suite &suite = listed != nullptr ? *listed : none;
  const bool hasRule = !suite.everything.empty() && exists(suite.everything);
  // A rule's target may be far less than the suite's dependencies, and so comes first until the
  // test has shown that it needs more.
  if (everything || !readable || (targets.empty() && !hasRule)) {
    const bool isLearned = (everything || !hasRule) && addConfigured();
    if (!isLearned)
      addOnce(targets, hasRule ? suite.everything : "all");
  }
  addExisting(suite.tools);
  addExisting(suite.optionalTools);
  return targets;
}

std::string targetFor(const std::string &output, const TargetExists &exists) {
  static const Regex owner(
      R"(CMakeFiles/(?:obj\.)?([^/]+)\.dir/|(?:^|/)(?:lib)?([^/]+?)\.(?:a|so|dylib|dll|lib)\b|)"
      R"((?:^|/)bin/([^/]+?)(?:-\d+)?$|CMakeFiles/([^/]+)$)");
  for (const std::string &name : {output, std::string(owner.search(output).firstGroup())})
    if (!name.empty() && exists(name))
      return name;
  return "all";
}

} // namespace culprit
