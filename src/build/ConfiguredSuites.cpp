#include "build/ConfiguredSuites.h"

#include "build/UserBuild.h"
#include "text/ShellWords.h"

#include <array>

namespace culprit {
namespace {

std::optional<std::string> siteConfigurationIn(const fs::path &folder) {
  const auto text = readFile(folder / "lit.site.cfg.py");
  return text ? text : readFile(folder / "lit.site.cfg");
}

/// The folder without `..` and without a slash at its end.
fs::path plainFolder(const fs::path &folder) {
  return (folder / "").lexically_normal().parent_path();
}

/// bin/llvm-lit maps a suite's own configuration to the generated one.
fs::path folderMappedByLit(const BuildSite &site, const std::string &root) {
  static const Regex mapped(
      R"(['"]([^'"]*)/lit\.[\w.]*cfg(?:\.py)?['"][^'"]*['"]([^'"]*)/lit\.site\.cfg(?:\.py)?['"])");
  const fs::path bin = site.build / "bin";
  const std::string script = readFile(bin / "llvm-lit").value_or("");
  for (const Match &match : mapped.searchAll(script))
    if (plainFolder(bin / match[1]) == plainFolder(site.source / root))
      return plainFolder(bin / match[2]);
  return {};
}

/// Least for the variant of a suite whose name is most like `suiteName`, and then for the plainest.
auto rankOfVariant(const fs::path &folder, const std::string &suiteName) {
  static const Regex part(R"re(config\.(?:name_suffix|\w+_test_mode)\s*=\s*['"]([^'"]*))re");
  static const Regex unusual("i386|dynamic");
  const std::string text = siteConfigurationIn(folder).value_or("");
  std::string own = folder.filename();
  for (const Match &match : part.searchAll(text))
    own += "-" + match.str(1);
  own = toLower(own);
  const Strings words = split(own, "-");
  const Strings wanted = split(toLower(suiteName), "-");
  const auto shared = std::ranges::count_if(wanted, [&](auto &word) { return isIn(word, words); });
  return std::tuple(-shared, unusual.searchAll(own).size(), words.size(), folder);
}

/// The inputs that `ninja -t query` lists, without those that only order the build.
Strings inputsInAnswer(const std::string &answer) {
  Strings inputs;
  bool isInput = false;
  for (std::string_view line : splitLines(answer))
    if (!consumePrefix(line, "    "))
      isInput = line.starts_with("  input:");
    else if (isInput && !line.starts_with("|| "))
      addOnce(inputs, line.substr(line.starts_with("| ") ? 2 : 0));
  return inputs;
}

} // namespace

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

std::string ConfiguredSuites::rootOf(const std::string &test) const {
  for (std::string_view root = dirName(test); !root.empty(); root = dirName(root))
    for (const char *name : {"lit.cfg.py", "lit.cfg", "lit.site.cfg.py.in", "lit.site.cfg.in"})
      if (fs::exists(site.source / root / name))
        return std::string(root);
  return ".";
}

fs::path ConfiguredSuites::buildFolderOf(const std::string &root) const {
  const Suite *listed = rules.suiteOf(root);
  const fs::path top = configuredSourceOf(site.build);
  const fs::path belowTop = top.empty() ? fs::path(root) : fs::relative(site.source / root, top);
  // The build of runtimes/ has a folder for each of its neighbours.
  const fs::path mirrored =
      plainFolder(site.build / (belowTop.string().starts_with("..") ? fs::path(root) : belowTop));
  for (const fs::path &folder :
       {listed != nullptr && listed->directory == root ? site.build / listed->build : fs::path(),
        folderMappedByLit(site, root), mirrored})
    if (!folder.empty() && siteConfigurationIn(folder))
      return plainFolder(folder);

  // Otherwise it is the generated configuration that names this suite's own.
  const auto names = [](const fs::path &folder, std::string_view suite) {
    const auto text = siteConfigurationIn(folder);
    return text && Regex(Regex::quote(suite) + R"(/lit\.(?:common\.)?cfg)").matches(*text);
  };
  if (mirrored != plainFolder(site.build) && names(mirrored.parent_path(), baseName(root)))
    return mirrored.parent_path();
  // compiler-rt has one for each architecture, sanitizer and way of linking.
  std::vector<fs::path> variants;
  const auto visit = [&](const fs::path &folder) {
    const bool isVariant = names(folder, root);
    if (isVariant)
      variants.push_back(folder);
    return !isVariant;
  };
  if (visit(site.build))
    forEachFolder(site.build, visit);
  const auto rank = [&](const fs::path &folder) { return rankOfVariant(folder, site.suiteName); };
  return variants.empty() ? fs::path() : std::ranges::min(variants, {}, rank);
}

std::string ConfiguredSuites::commandRunning(const std::string &root) const {
  const std::array folders = {buildFolderOf(root), plainFolder(site.source / root)};
  std::string best;
  size_t fewest = SIZE_MAX;
  for (const CustomCommand &custom : customCommands(site)) {
    if (custom.outputs.empty() || !contains(custom.outputs[0], "CMakeFiles/check"))
      continue;
    fs::path directory = site.build;
    for (const Strings &words : splitCommands(custom.command)) {
      const auto isSuite = [&](const std::string &word) {
        return isIn(plainFolder(directory / word), folders);
      };
      if (words.size() == 2 && words[0] == "cd") {
        directory = words[1];
      } else if (words.size() < fewest && std::ranges::any_of(words, isSuite)) {
        best = custom.outputs[0];
        fewest = words.size();
      }
    }
  }
  return best;
}

const Strings &ConfiguredSuites::dependenciesOf(const std::string &test) {
  static const Regex needless(R"(^/|CMakeFiles/|(?:^|/)check(?:-[^/]*)?$|UnitTests$)");
  const auto [known, isNew] = dependencies.try_emplace(rootOf(test));
  auto &[root, targets] = *known;
  if (const std::string command = isNew ? commandRunning(root) : ""; !command.empty()) {
    // CMake gives the files to the command, and the targets to a phony target beside it.
    targets =
        inputsInAnswer(askNinja(site, {"query", command, replaceAll(command, "CMakeFiles/", "")}));
    std::erase_if(targets, [](const std::string &name) { return needless.matches(name); });
  }
  return targets;
}

} // namespace culprit
