#include "build/UnbuiltFiles.h"

#include "build/Manifest.h"
#include "build/Ninja.h"
#include "text/Regex.h"
#include "text/ShellWords.h"

namespace culprit {
namespace {

/// A custom command's output may be a folder, or a stamp that stands for other files.
bool declaresWhatItWrites(const Edge &edge) {
  static const Regex plainFile(R"(\.\w+$|(?:^|/)bin/[^/]+$)");
  static const Regex writesMore(R"(\btouch\b|copy_directory|stamp)");
  // Ninja does not list the command of a statement without inputs.
  return !edge.command.empty() && !writesMore.matches(edge.command) &&
         std::ranges::all_of(edge.outputs, [](const std::string &output) {
           return plainFile.matches(output) && !contains(output, "CMakeFiles/");
         });
}

/// CMake declares nothing for a POST_BUILD step, and starts it with `cd`. Returns false where it
/// does more than give the program other names.
bool addPostBuildLinks(const Edge &edge, const Manifest &manifest, Strings &files) {
  fs::path directory;
  for (const Strings &words : splitCommands(edge.command))
    if (words.size() == 2 && words[0] == "cd")
      directory = words[1];
    else if (!directory.empty() && isIn("create_symlink", words))
      addOnce(files, manifest.nameOf((directory / words.back()).string()));
    else if (!directory.empty())
      return false;
  return true;
}

} // namespace

std::optional<Strings> unbuiltFilesOf(const BuildSite &site, const Strings &targets,
                                      const Strings &built) {
  const Manifest manifest(site.build);
  const std::set<std::string> made = filesBehind(site, built);
  Strings files;
  for (const std::string &name : filesBehind(site, targets)) {
    const Edge *edge = manifest.edgeFor(name);
    if (edge == nullptr || edge->isPhony() || edge->compiles() || made.contains(name))
      continue;
    if (edge->generates() ? !declaresWhatItWrites(*edge)
                          : !addPostBuildLinks(*edge, manifest, files))
      return std::nullopt;
    addOnce(files, name);
  }
  if (std::ranges::any_of(files, [](const std::string &file) { return file.starts_with('/'); }))
    return std::nullopt;
  return files;
}

} // namespace culprit
