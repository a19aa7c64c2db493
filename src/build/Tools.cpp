#include "build/Tools.h"

#include "build/UnbuiltFiles.h"

namespace culprit {
namespace {

bool isCMakesOwn(std::string_view path) { return contains(path, "CMakeFiles/"); }

void sortOutputs(const NinjaTargets &targets, const std::set<std::string> &needed, Tools &tools) {
  for (const auto &[name, rule] : targets) {
    if (rule == "phony" || rule == "RERUN_CMAKE" || isCMakesOwn(name) || name.starts_with('/') ||
        !contains(rule, "_"))
      continue;
    const bool program = contains(rule, "EXECUTABLE_LINKER") || dirName(name) == "bin";
    if (!needed.contains(name))
      tools.unbuilt.insert(name);
    if (program && needed.contains(name))
      tools.programs[std::string(baseName(name))] = name;
    else if (program)
      tools.unbuiltPrograms.push_back(name);
  }
}

/// The outputs that an #include of this name may mean.
Strings outputsNamed(const std::string &name, const NinjaTargets &targets) {
  Strings outputs;
  for (const auto &[output, rule] : name.empty() ? NinjaTargets() : targets)
    if (rule != "phony" && !output.starts_with('/') && ("/" + output).ends_with("/" + name))
      outputs.push_back(output);
  return outputs;
}

/// As in a fresh folder, nothing is generated yet, and Ninja does not know what the objects
/// include. It distrusts what it has noted of an object that is newer than the note.
void setUpGeneratedFiles(const Needs &check, const BuildSite &site, const Strings &generated,
                         const Strings &objects, Builder &builder) {
  if (site.borrowed || generated.empty() || check.runsTools)
    return;
  for (const std::string &output : generated)
    fs::remove(site.build / output);
  for (const std::string &object : objects)
    if (object.ends_with(".o") && fs::exists(site.build / object))
      fs::last_write_time(site.build / object, fs::file_time_type::clock::now());
  if (check.generatesFirst)
    builder.build(generated, /*keepGoing=*/true);
}

} // namespace

std::optional<Strings> targetsOf(const Needs &check, const BuildSite &site, const Recipe &recipe,
                                 const TargetExists &exists, const MoreTargets &more) {
  auto wanted = check.targets(exists, site, more.wholeSuite);
  if (wanted && !recipe.options.targets.empty() && (check.runsTools || !wanted->empty()))
    wanted = recipe.options.targets;
  for (const std::string &name : more.named)
    if (wanted && check.runsTools && exists(name))
      addOnce(*wanted, name);
  return wanted;
}

Build buildFor(const Needs &check, const BuildSite &site, const Recipe &recipe, const Rules &rules,
               const MoreTargets &more, const Tree &checkout, const std::string &base) {
  if (recipe.firstStage) {
    const FirstStage first = buildFirstStage(site, recipe, rules, checkout, base);
    if (first.result.kind != RunResult::Kind::Passed)
      return {.result = first.result, .didWork = true};
    Build second = buildFor(check, site, first.next, rules, more, checkout, base);
    second.result.buildSeconds += first.result.buildSeconds;
    return second;
  }
  Builder builder(site, recipe, rules);
  Build build = {builder.configure(checkout.repository, checkout.commit, base)};
  Tools &tools = build.tools;
  for (const auto &[name, rule] : builder.targets())
    if (!isCMakesOwn(name))
      tools.targets.insert(name);
  if (build.result.kind == RunResult::Kind::Passed) {
    const auto exists = [&](const std::string &name) { return builder.targets().contains(name); };
    const auto wanted = targetsOf(check, site, recipe, exists, more);
    tools.built = wanted.value_or(Strings());
    if (more.listsSuite && !tools.built.empty())
      tools.unbuiltOfSuite =
          unbuiltFilesOf(site, check.targets(exists, site, true).value(), tools.built);
    build.result.kind = wanted ? RunResult::Kind::Passed : RunResult::Kind::Absent;
  }
  // Given no target, Ninja builds them all.
  if (!tools.built.empty()) {
    const double configuring = build.result.buildSeconds;
    setUpGeneratedFiles(check, site, outputsNamed(recipe.missingFile, builder.targets()),
                        tools.built, builder);
    // Another failure must not hide the one that is being looked for.
    build.result = builder.build(tools.built, /*keepGoing=*/!check.runsTools);
    build.result.buildSeconds += configuring;
  }
  if (check.runsTools && build.result.kind == RunResult::Kind::Passed)
    sortOutputs(builder.targets(),
                tools.built.empty() ? std::set<std::string>() : filesBehind(site, tools.built),
                tools);
  else if (check.runsTools && build.result.kind == RunResult::Kind::Failed)
    build.result.kind = RunResult::Kind::Untestable;
  build.didWork = builder.didWork();
  return build;
}

} // namespace culprit
