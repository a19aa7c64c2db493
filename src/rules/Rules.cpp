#include "rules/Rules.h"

#include <llvm/TargetParser/Triple.h>

namespace culprit {
namespace {

template <typename Rule, typename Test>
const Rule *firstWhere(const std::vector<Rule> &rules, Test test) {
  const auto found = std::ranges::find_if(rules, test);
  return found == rules.end() ? nullptr : &*found;
}

} // namespace

const Project *Rules::projectNamed(std::string_view name) const {
  return firstWhere(projects, [&](const Project &project) { return project.name == name; });
}

const Project *Rules::projectOf(std::string_view path) const {
  return projectNamed(path.substr(0, path.find('/')));
}

const Suite *Rules::suiteNamed(std::string_view name) const {
  return firstWhere(suites, [&](const Suite &suite) {
    return suite.name == name || (suite.pattern && suite.pattern->matches(name));
  });
}

const Suite *Rules::suiteOf(std::string_view path) const {
  return firstWhere(suites, [&](const Suite &suite) { return isUnder(path, suite.directory); });
}

const Tool *Rules::toolFor(std::string_view command) const {
  return firstWhere(tools, [&](const Tool &tool) { return tool.pattern.matches(command); });
}

const Backend *Rules::backendNamed(std::string_view name) const {
  return firstWhere(backends, [&](const Backend &backend) { return backend.name == name; });
}

const Host *Rules::hostFor(std::string_view triple) const {
  return firstWhere(hosts, [&](const Host &host) { return host.pattern.matches(triple); });
}

const Measure *Rules::measureNamed(std::string_view name) const {
  return firstWhere(measures, [&](const Measure &measure) { return measure.name == name; });
}

const Setting *Rules::settingNamed(std::string_view name) const {
  return firstWhere(settings, [&](const Setting &rule) {
    return rule.name.matches(name) && !(rule.except && rule.except->matches(name));
  });
}

const Backend *Rules::backendFor(std::string_view triple) const {
  auto arch = llvm::Triple(std::string(triple)).getArch();
  if (arch == llvm::Triple::UnknownArch) // -march has names of its own, such as x86-64
    arch = llvm::Triple::getArchTypeForLLVMName(triple);
  const std::string name = llvm::Triple::getArchTypeName(arch).str();
  return firstWhere(backends, [&](const Backend &backend) {
    return isIn(name, backend.arches) || (backend.spelling && backend.spelling->matches(triple));
  });
}

} // namespace culprit
