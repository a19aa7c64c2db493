#include "build/BuildGraph.h"

namespace culprit {
namespace {

/// The key of a path that Ninja printed; empty for a file of the system's.
std::string keyOf(std::string_view path, const BuildSite &site) {
  const std::string absolute =
      normalPath(path.starts_with('/') ? std::string(path) : joinPath(site.build.string(), path));
  if (absolute.starts_with(site.build.string() + "/"))
    return ":" + absolute.substr(site.build.string().size() + 1);
  return absolute.starts_with(site.source.string() + "/")
             ? absolute.substr(site.source.string().size() + 1)
             : "";
}

} // namespace

BuildGraph::BuildGraph(const BuildSite &site, const Strings &targets) {
  readDependencies(site);
  Strings roots = {"build.ninja"};
  append(roots, targets);
  for (const std::string &path : filesBehind(site, roots))
    readers[keyOf(path, site)];
  readTimes(site);
}

size_t BuildGraph::commandFor(const std::string &output) {
  const auto [found, isNew] = commands.try_emplace(output, outputs.size());
  if (isNew)
    outputs.push_back(output);
  return found->second;
}

void BuildGraph::readDependencies(const BuildSite &site) {
  const Dependencies read(site.build, site.build);
  std::vector<std::vector<size_t> *> lists;
  lists.reserve(read.files.size());
  for (const std::string &file : read.files)
    lists.push_back(&readers[keyOf(file, site)]);
  for (const auto &[output, entry] : read.byOutput) {
    const size_t command = commandFor(keyOf(output, site));
    for (const size_t input : entry.inputs)
      lists[input]->push_back(command);
  }
}

void BuildGraph::readTimes(const BuildSite &site) {
  // A time below this was probably a hit in the compiler cache.
  constexpr double believable = 0.3;
  constexpr double assumed = 2;
  times.assign(outputs.size(), 0);
  const std::string log = readFile(site.build / ".ninja_log").value_or("");
  for (const std::string_view line : splitLines(log)) {
    const Strings fields = split(line, "\t");
    if (const auto found = fields.size() > 3 ? commands.find(":" + fields[3]) : commands.end();
        found != commands.end())
      times[found->second] =
          std::max(times[found->second],
                   static_cast<double>(toNumber(fields[1]) - toNumber(fields[0])) / 1000);
  }
  const bool large = times.size() > 30;
  for (double &time : times)
    if (time < believable)
      time = large ? assumed : believable;
}

std::vector<size_t> BuildGraph::affectedBy(const std::string &path, bool onlyPatterns) const {
  std::set<size_t> affected;
  Strings changed = {path};
  // Ninja does not always keep what TableGen read. A .td file feeds at least its own folder, and
  // those that describe no target in particular feed every target's.
  const bool isShared = contains(path, "include/llvm/Target/") ||
                        contains(path, "include/llvm/CodeGen/") ||
                        contains(path, "include/llvm/TableGen/");
  if (extension(path) == ".td")
    for (const auto &[input, list] : readers)
      if (input.starts_with(':') &&
          ((isShared && contains(input, "lib/Target/") && input.ends_with(".inc")) ||
           dirName(path).ends_with(dirName(input).substr(dirName(input).empty() ? 0 : 1))))
        changed.push_back(input);
  while (!changed.empty()) {
    const bool stays =
        onlyPatterns && changed.back().ends_with(".inc") && !changed.back().ends_with("ISel.inc");
    const auto found = stays ? readers.end() : readers.find(changed.back());
    changed.pop_back();
    for (const size_t command : found != readers.end() ? found->second : std::vector<size_t>())
      if (affected.insert(command).second)
        changed.push_back(outputs[command]);
  }
  return {affected.begin(), affected.end()};
}

Strings BuildGraph::sourcesAffectedBy(const std::string &path) const {
  const std::vector<size_t> affected = affectedBy(path);
  Strings sources;
  for (const auto &[input, list] : readers)
    if (extension(input) == ".cpp" && !input.starts_with(':') && !list.empty() &&
        std::ranges::binary_search(affected, list[0]))
      sources.push_back(input);
  return sources;
}

} // namespace culprit
