#include "run/TestRunner.h"

#include "build/ConfiguredSuites.h"

namespace culprit {

std::string TestRunner::suiteRootOf(const std::string &test) const {
  return ConfiguredSuites(site, rules).rootOf(test);
}

fs::path TestRunner::pathForLit(const std::string &test) const {
  const std::string root = suiteRootOf(test);
  const fs::path folder = ConfiguredSuites(site, rules).buildFolderOf(root);
  return folder.empty() ? site.source / test : folder / fs::path(test).lexically_relative(root);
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
