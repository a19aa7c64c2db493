#include "git/WorkingTree.h"

#include "text/Regex.h"

#include <set>

namespace culprit {
namespace {

/// A folder of the checkout, which may be the top of a build.
class PossibleBuild {
public:
  PossibleBuild(const Repository &checkout, const std::string &head, const std::string &name)
      : folder(name.empty() ? checkout.root() : checkout.root() / name),
        configured(wasConfigured()) {
    if (!configured)
      return;
    const auto isPlaceholder = [](const TreeEntry &entry) {
      return entry.name.starts_with('.') || entry.name.starts_with("README");
    };
    ownFolder = !fs::exists(folder / "CMakeLists.txt") &&
                std::ranges::all_of(checkout.list(head, name), isPlaceholder);
    if (!ownFolder)
      readRecords();
  }

  /// `path` is relative to the folder.
  bool made(const std::string &path) const {
    static const Regex ofCMake(R"((?:^|/)(?:CMakeFiles/|cmake_install\.cmake$|)"
                               R"(CTestTestfile\.cmake$|CPack\w*Config\.cmake$))");
    static const Regex ofBuilding(
        R"(^(?:build\.ninja|\.ninja_\w+|compile_commands\.json|install_manifest\.txt)$|)"
        R"(^(?:bin|Testing|\.cmake)/|(?:^|/)(?:Output/|\.lit_test_times\.txt$))");
    if (!configured || ownFolder)
      return configured;
    return ofCMake.matches(path) || recorded.contains(path) ||
           (generated && ofBuilding.matches(path)) || fs::exists(folder / (path + ".in")) ||
           fs::exists(folder / (path + ".cmake"));
  }

private:
  /// A CMakeCache.txt alone may have been copied from anywhere.
  bool wasConfigured() const {
    return fs::exists(folder / "CMakeCache.txt") &&
           (fs::is_directory(folder / "CMakeFiles") || fs::exists(folder / "build.ninja") ||
            contains(readFile(folder / "CMakeCache.txt").value_or(""),
                     "CMAKE_CACHEFILE_DIR:INTERNAL=" + folder.string() + "\n"));
  }

  void readRecords() {
    static const Regex ninjaOutput(R"((?m)^\d+\t\d+\t\d+\t([^\t]+)\t)");
    static const Regex quoted(R"re("([^"]+)")re");
    const auto add = [&](const Regex &names, std::string_view text, const fs::path &base) {
      for (const Match &match : names.searchAll(text))
        recorded.insert((base / match[1]).lexically_normal().lexically_relative(folder));
    };
    add(ninjaOutput, readFile(folder / ".ninja_log").value_or(""), folder);
    const std::string make = readFile(folder / "CMakeFiles/Makefile.cmake").value_or("");
    generated = !make.empty() || fs::exists(folder / "build.ninja");
    if (const size_t outputs = make.find("CMAKE_MAKEFILE_OUTPUTS"); outputs != std::string::npos)
      add(quoted, std::string_view(make).substr(outputs), folder);
    const std::string targets = readFile(folder / "CMakeFiles/TargetDirectories.txt").value_or("");
    for (const fs::path target : splitLines(targets)) {
      const fs::path base = target.parent_path().parent_path();
      add(quoted, readFile(target / "cmake_clean.cmake").value_or(""), base);
      if (!make.empty())
        recorded.insert((base / "Makefile").lexically_relative(folder));
    }
  }

  fs::path folder;
  bool configured;
  bool ownFolder = false;
  /// CMake got as far as writing the files for Ninja or make.
  bool generated = false;
  std::set<std::string> recorded;
};

} // namespace

Strings withoutBuildProducts(const Repository &checkout, const std::string &head,
                             Strings untracked) {
  std::map<std::string, PossibleBuild> folders;
  std::erase_if(untracked, [&](const std::string &path) {
    for (size_t start = 0; start <= path.size();
         start = std::min(path.find('/', start), path.size()) + 1) {
      const std::string name = path.substr(0, start == 0 ? 0 : start - 1);
      if (folders.try_emplace(name, checkout, head, name).first->second.made(path.substr(start)))
        return true;
    }
    return baseName(path) == "CMakeCache.txt";
  });
  return untracked;
}

} // namespace culprit
