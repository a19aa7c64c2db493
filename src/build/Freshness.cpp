#include "build/Freshness.h"

#include "locate/Tree.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr auto stampFile = "CMakeFiles/culprit-v1.stamp";
/// Lists of what configuring wrote, and of what Ninja could build, a path on each line.
constexpr auto writtenFile = "CMakeFiles/culprit-written-v1";
constexpr auto outputsFile = "CMakeFiles/culprit-outputs-v1";
constexpr auto asideFolder = "CMakeFiles/culprit-aside";

Strings linesOf(const fs::path &file) { return split(readFile(file).value_or(""), "\n"); }

std::string digestOf(const std::map<std::string, std::string> &files) {
  Strings parts;
  for (const auto &[path, text] : files)
    append(parts, {path, text});
  return digest(parts);
}

/// Neither compiled nor a test, so a script, a template or data that anything may read.
bool isLooseFile(const std::string &path) {
  return !isSourceFile(path) && !isDocumentation(path) && !isInTestFolder(path);
}

Strings filesInBuild(const fs::path &build) {
  Strings files = filesBelow(build, [](auto folder) { return !folder.starts_with("culprit-"); });
  std::erase_if(files, [](const std::string &path) {
    return path.starts_with(".ninja_") || baseName(path).starts_with("culprit-");
  });
  return files;
}

} // namespace

Freshness::Freshness(const BuildSite &site, const Repository &repository, std::string commit,
                     std::string recipe)
    : site(site), commit(std::move(commit)), recipe(std::move(recipe)),
      stamp(linesOf(site.build / stampFile)) {
  stamp.resize(3);
  if (!stamp[1].empty() && repository.has(stamp[1]))
    changes = repository.changes(stamp[1], this->commit);
  forget(site.build);
}

void Freshness::forget(const fs::path &build) { fs::remove(build / stampFile); }

std::map<std::string, std::string> Freshness::cmakeInputs() const {
  std::map<std::string, std::string> inputs;
  for (const std::string &path : filesBehind(site, {"build.ninja"}))
    if (path.starts_with('/'))
      inputs[path] = readFile(path).value_or("");
  return inputs;
}

bool Freshness::isConfigured() const {
  static const Regex reading(R"((?i)\bfile\s*\(\s*(?:READ|STRINGS)\b[^)]*)");
  if (stamp[0] != recipe || !changes || !fs::exists(site.build / "build.ninja"))
    return false;
  const auto inputs = cmakeInputs();
  if (digestOf(inputs) != stamp[2])
    return false;
  // CMake does not tell Ninja of a glob, of if(EXISTS), or of file(READ).
  std::string readByName;
  for (const auto &[path, text] : inputs)
    for (const Match &match : reading.searchAll(text))
      readByName += match[0];
  const auto isInConfiguredProject = [&](const std::string &path) {
    const std::string top = site.source / path.substr(0, path.find('/') + 1);
    const auto next = inputs.lower_bound(top);
    return next != inputs.end() && next->first.starts_with(top);
  };
  return std::ranges::none_of(*changes, [&](const FileChange &change) {
    const std::string &path = change.path;
    const bool cameOrWent = !change.isEdit() && !isDocumentation(path) && !isPlainTest(path);
    return contains(readByName, baseName(path)) ||
           ((cameOrWent || isLooseFile(path)) && isInConfiguredProject(path));
  });
}

bool Freshness::configureAfresh(const std::function<bool()> &configure) const {
  const fs::path aside = site.build / asideFolder;
  const Strings outputList = linesOf(site.build / outputsFile);
  const std::set<std::string> outputs(outputList.begin(), outputList.end());
  for (const std::string &path : linesOf(site.build / writtenFile)) {
    if (outputs.contains(path))
      continue;
    // After a configuration that failed, the copy from before it is the one that was built with.
    std::error_code gone;
    makeDirectories((aside / path).parent_path());
    if (!fs::exists(aside / path))
      fs::rename(site.build / path, aside / path, gone);
    fs::remove(site.build / path, gone);
  }
  fs::remove(site.build / "CMakeCache.txt");

  const Strings before = filesInBuild(site.build);
  Strings written;
  const auto listWritten = [&] {
    std::ranges::set_difference(filesInBuild(site.build), before, std::back_inserter(written));
    writeFile(site.build / writtenFile, join(written, "\n"));
  };
  bool succeeded = false;
  try {
    succeeded = configure();
  } catch (...) {
    listWritten();
    throw;
  }
  listWritten();
  if (!succeeded)
    return false;
  for (const std::string &path : written)
    if (path != "build.ninja" && !fs::is_symlink(aside / path) &&
        haveSameContent(aside / path, site.build / path))
      fs::last_write_time(site.build / path, fs::last_write_time(aside / path));
  fs::remove_all(aside);
  return true;
}

void Freshness::removeStaleOutputs(const NinjaTargets &targets) const {
  const auto remove = [&](const std::string &output) {
    std::error_code isFolder;
    if (const std::string path = normalPath(output);
        !path.starts_with('/') && !path.starts_with(".."))
      fs::remove(site.build / path, isFolder);
  };
  for (const std::string &output : linesOf(site.build / outputsFile))
    if (!targets.contains(output))
      remove(output);
  Strings outputs;
  for (const auto &[name, rule] : targets)
    if (rule != "phony" && rule != "RERUN_CMAKE")
      outputs.push_back(name);
  writeFile(site.build / outputsFile, join(outputs, "\n"));

  const auto mayHaveRead = [&](const CustomCommand &custom) {
    return !changes || std::ranges::any_of(*changes, [&](const FileChange &change) {
      return !isCMakeFile(change.path) &&
             (isLooseFile(change.path) || contains(custom.command, baseName(change.path)));
    });
  };
  for (const CustomCommand &custom : customCommands(site))
    if (mayHaveRead(custom))
      std::ranges::for_each(custom.outputs, remove);
}

void Freshness::record() const {
  writeFile(site.build / stampFile,
            fmt::format("{}\n{}\n{}\n", recipe, commit, digestOf(cmakeInputs())));
}

} // namespace culprit
