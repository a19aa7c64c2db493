#include "build/LlvmSettings.h"

#include "model/CMakeSettings.h"

#include <llvm/TargetParser/Host.h>

namespace culprit {
namespace {

std::vector<const Backend *> backendsOf(const CheckedTest &checked, const Rules &rules) {
  const auto &[check, test] = checked;
  std::vector<const Backend *> backends;
  if (check.kind != Check::Kind::LitTest) {
    for (const std::string &folder : split(joinPath(check.path, check.target), "/"))
      if (const Backend *backend = rules.backendNamed(folder))
        backends.push_back(backend);
    return backends;
  }
  backends = test.backends(rules);
  for (const std::string &feature : split(test.requirements, " ,&|()")) {
    const std::string name = replaceAll(feature, "-registered-target", "");
    for (const Backend &backend : rules.backends)
      if (toLower(backend.name) == name || rules.backendFor(name) == &backend)
        backends.push_back(&backend);
  }
  const Backend *host = rules.backendFor(llvm::sys::getProcessTriple());
  if (host != nullptr &&
      (backends.empty() || contains(test.requirements, "default_triple") ||
       contains(test.requirements, "native") || contains(test.requirements, "object-emission")))
    backends.push_back(host);
  return backends;
}

/// Empty means the tree's own default.
Strings backendsFor(const std::vector<CheckedTest> &checks, const Tree *tree, const Rules &rules) {
  Strings names;
  for (const CheckedTest &checked : checks) {
    const auto backends = backendsOf(checked, rules);
    if (backends.empty())
      return {};
    for (const Backend *backend : backends) {
      if (tree != nullptr && !tree->has("llvm/lib/Target/" + backend->name))
        return {};
      addOnce(names, backend->name);
    }
  }
  std::ranges::sort(names);
  return names;
}

void enableProjects(Strings &settings, const std::vector<CheckedTest> &checks, const Tree *tree,
                    const Rules &rules) {
  Strings wanted;
  for (const auto &[check, test] : checks) {
    addOnce(wanted, check.path.substr(0, check.path.find('/')));
    // Other projects build below tools/.
    if (const Strings parts = split(check.target, "/"); parts.size() > 2 && parts[0] == "tools")
      addOnce(wanted, parts[1]);
    if (check.target.starts_with("bin/clang"))
      addOnce(wanted, "clang");
  }
  for (size_t index = 0; index < wanted.size(); ++index) {
    const Project *project = rules.projectNamed(wanted[index]);
    if (project == nullptr || project->builtBy == "always" ||
        (tree != nullptr && !tree->has(project->name)))
      continue;
    for (const std::string &needed : project->needs)
      addOnce(wanted, needed);
    const char *name =
        project->builtBy == "runtimes" ? "LLVM_ENABLE_RUNTIMES" : "LLVM_ENABLE_PROJECTS";
    settings.push_back(extendedSetting(settings, name, project->name));
  }
}

} // namespace

Strings llvmSettings(const std::vector<CheckedTest> &checks, const BotConfiguration &bot,
                     const Tree *tree, const Rules &rules) {
  Strings settings = {"-DCMAKE_BUILD_TYPE=Release"};
  // What a known bot left unset has LLVM's default, not ours.
  if (!bot.known) {
    settings.emplace_back("-DLLVM_ENABLE_ASSERTIONS=ON");
    if (const Strings backends = backendsFor(checks, tree, rules); !backends.empty())
      settings.push_back("-DLLVM_TARGETS_TO_BUILD=" + join(backends, ";"));
  }
  append(settings, bot.kept);
  enableProjects(settings, checks, tree, rules);
  return withoutOverridden(settings);
}

} // namespace culprit
