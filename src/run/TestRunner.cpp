#include "run/TestRunner.h"

namespace culprit {
namespace {

bool hasAnyOf(const fs::path &directory, std::initializer_list<const char *> names) {
  return std::ranges::any_of(names, [&](const char *name) { return fs::exists(directory / name); });
}

bool hasSiteConfiguration(const fs::path &directory) {
  return hasAnyOf(directory, {"lit.site.cfg.py", "lit.site.cfg"});
}

/// Visits the folders of a build but for CMake's own. `visit` returns whether to go deeper.
void forEachFolder(const fs::path &root, const std::function<bool(const fs::path &)> &visit) {
  std::vector<fs::path> pending = {root};
  while (!pending.empty()) {
    const fs::path folder = std::move(pending.back());
    pending.pop_back();
    std::error_code error;
    for (const auto &entry : fs::directory_iterator(folder, error))
      if (entry.is_directory() && !entry.is_symlink() && entry.path().filename() != "CMakeFiles" &&
          visit(entry.path()))
        pending.push_back(entry.path());
  }
}

} // namespace

std::string TestRunner::suiteRootOf(const std::string &test) const {
  std::string_view root = dirName(test);
  while (!root.empty() && !hasAnyOf(site.source / root, {"lit.cfg.py", "lit.cfg",
                                                         "lit.site.cfg.py.in", "lit.site.cfg.in"}))
    root = dirName(root);
  return root.empty() ? "." : std::string(root);
}

fs::path TestRunner::pathForLit(const std::string &test) const {
  const std::string root = suiteRootOf(test);
  const fs::path inSuite = fs::path(test).lexically_relative(root);
  const Suite *suite = rules.suiteOf(test);
  const fs::path mirrored =
      site.build / fs::path(root).lexically_relative(
                       recipe.sourceDirectory.empty() ? "." : recipe.sourceDirectory);
  if (suite != nullptr && suite->directory == root &&
      hasSiteConfiguration(site.build / suite->build))
    return site.build / suite->build / inSuite;
  if (isUnder(root, recipe.sourceDirectory) && hasSiteConfiguration(mirrored))
    return (mirrored / inSuite).lexically_normal();
  // Otherwise it is the generated configuration that names this suite's sources.
  // compiler-rt has one for each architecture and way of linking, of which this takes the plainest.
  static const Regex unusual("I386|Dynamic|i386");
  fs::path found;
  const auto namesSuite = [&](const fs::path &folder) {
    for (const char *name : {"lit.site.cfg.py", "lit.site.cfg"})
      if (found.empty() && !unusual.matches(folder.filename().string()) &&
          contains(readFile(folder / name).value_or(""), joinPath(root, "lit.cfg")))
        found = folder / inSuite;
    return found.empty();
  };
  if (namesSuite(site.build))
    forEachFolder(site.build, namesSuite);
  return found.empty() ? site.source / test : found;
}

fs::path TestRunner::outputDirectory(const std::string &test) const {
  if (!installed.empty())
    return standaloneOutputDirectory(site);
  fs::path output = pathForLit(test).parent_path() / "Output";
  if (fs::exists(output))
    return output;
  // A suite may run its tests below another folder of the build, in the same layout.
  const std::string ending =
      "/" +
      (fs::path(test).lexically_relative(suiteRootOf(test)).parent_path() / "Output").string();
  fs::path shortest;
  forEachFolder(site.build, [&](const fs::path &folder) {
    if (folder.string().ends_with(ending) &&
        (shortest.empty() || folder.string().size() < shortest.string().size()))
      shortest = folder;
    return folder.filename() != "Output";
  });
  return shortest.empty() ? output : shortest;
}

void TestRunner::clearOutput(const std::string &test) const {
  const fs::path output = outputDirectory(test);
  const bool own =
      !installed.empty() || (!site.borrowed && isUnder(output.string(), site.build.string()));
  std::error_code error;
  for (const auto &entry : fs::directory_iterator(output, error))
    if (own || entry.path().filename().string().starts_with(std::string(baseName(test)) + "."))
      fs::remove_all(entry.path());
}

} // namespace culprit
