#include "build/Ninja.h"

#include "build/UserBuild.h"
#include "text/Regex.h"

#include <unordered_map>

namespace culprit {
namespace {

/// CMake names some outputs both ways.
std::string_view withoutFolder(std::string_view path, const BuildSite &site) {
  consumePrefix(path, site.build.string() + "/");
  return path;
}

} // namespace

std::string askNinja(const BuildSite &site, Strings tool) {
  tool.insert(tool.begin(), {ninjaOf(site.build), "-C", site.build, "-t"});
  return run({.arguments = tool}).output;
}

NinjaTargets allTargets(const BuildSite &site) {
  const std::string listing = askNinja(site, {"targets", "all"});
  NinjaTargets targets;
  for (const std::string_view line : splitLines(listing))
    if (const size_t colon = line.rfind(": "); colon != std::string_view::npos)
      targets.emplace(withoutFolder(line.substr(0, colon), site), line.substr(colon + 2));
  return targets;
}

std::set<std::string> filesBehind(const BuildSite &site, const Strings &targets) {
  // `-t inputs` is missing from Ninja 1.10, and leaves out what stands behind a phony target.
  constexpr std::string_view label = " [label=\"";
  Strings question = {"graph"};
  append(question, targets);
  const std::string graph = askNinja(site, question);
  std::set<std::string> files;
  for (std::string_view line : splitLines(graph))
    if (contains(line, label) && !contains(line, "\" -> \"") && consumeSuffix(line, "\"]"))
      files.emplace(withoutFolder(line.substr(line.find(label) + label.size()), site));
  return files;
}

Dependencies::Dependencies(const fs::path &folder, const fs::path &build) {
  static const Regex heading(R"(^(.+): #deps \d+, deps mtime (\d+) )");
  const std::string listing =
      run({.arguments = {ninjaOf(build), "-C", folder, "-t", "deps"}}).output;
  // A million lines name a few thousand files.
  std::unordered_map<std::string_view, size_t> numbers;
  Entry *entry = nullptr;
  for (std::string_view line : splitLines(listing)) {
    if (entry != nullptr && consumePrefix(line, "    ")) {
      const auto [known, isNew] = numbers.try_emplace(line, files.size());
      if (isNew)
        files.push_back((build / line).lexically_normal());
      entry->inputs.push_back(known->second);
    } else if (const Match match = heading.search(line)) {
      entry = &byOutput[match.str(1)];
      entry->time = toNumber(match[2]);
    }
  }
}

std::string objectOf(const BuildSite &site, const std::string &source) {
  static const Regex object(R"((?m)^ +(.*\.o)$)");
  return object.search(askNinja(site, {"query", site.source / source})).str(1);
}

std::vector<CustomCommand> customCommands(const BuildSite &site) {
  const std::string manifest = readFile(site.build / "build.ninja").value_or("");
  std::vector<CustomCommand> commands;
  bool inCommand = false;
  for (std::string_view line : splitLines(manifest)) {
    if (consumePrefix(line, "build ")) {
      const size_t rule = line.find(": CUSTOM_COMMAND");
      inCommand = rule != std::string_view::npos;
      if (inCommand)
        commands.push_back({split(line.substr(0, std::min(rule, line.find(" | "))), " ")});
    } else if (inCommand && consumePrefix(line, "  COMMAND = ")) {
      commands.back().command = line;
    } else if (inCommand && line.starts_with("  depfile = ")) {
      commands.pop_back();
      inCommand = false;
    }
  }
  return commands;
}

} // namespace culprit
