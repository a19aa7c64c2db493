#include "locate/Suites.h"

#include <mutex>

namespace culprit {
namespace {

/// The blobs of each folder's lit configuration, the shallowest folder first.
std::vector<std::pair<std::string, Strings>> litConfigurationsOf(const Tree &tree) {
  // A suite may hold another near its top, as compiler-rt's do; the rest of it is only tests.
  constexpr int belowRoot = 6;
  constexpr int belowSuite = 2;
  struct Folder {
    std::string path;
    std::string id;
    int levelsLeft;
  };
  std::vector<Folder> folders = {{"", tree.repository.commit(tree.commit).tree, belowRoot}};
  std::vector<std::pair<std::string, Strings>> found;
  for (size_t index = 0; index < folders.size(); ++index) {
    const Folder folder = folders[index];
    const std::vector<TreeEntry> entries = tree.repository.list(folder.id);
    Strings blobs;
    for (const TreeEntry &entry : entries)
      if (!entry.isDirectory() && isLitConfiguration(entry.name))
        blobs.push_back(entry.id);
    const int levels = blobs.empty() ? folder.levelsLeft : belowSuite;
    for (const TreeEntry &entry : entries)
      if (levels > 0 && entry.isDirectory() && entry.name != "Inputs")
        folders.push_back({joinPath(folder.path, entry.name), entry.id, levels - 1});
    if (!blobs.empty())
      found.emplace_back(folder.path, std::move(blobs));
  }
  return found;
}

/// One suite for each name that the configuration may give, or else one without a name. Of a name
/// such as `"cfi" + config.name_suffix`, that is the part before what is computed.
void addSuitesOf(const std::string &folder, const std::string &text, const Tree &tree,
                 std::vector<Suite> &suites) {
  static const Regex named(R"((?m)^\s*config\.name\s*=\s*\(?\s*[fr]?["']([^"'@{%]*))");
  static const Regex inBuild(
      R"((?m)^\s*config\.test_source_root\s*=[^\n#]*(?:\(\s+[^\n#]*)?(?:obj_|exec_|binary_))");
  Suite suite = {.directory = folder, .unit = inBuild.matches(text)};
  suite.programs = suite.unit && !contains(text, "GoogleTest");
  // X/test/Unit configures the programs whose sources are in X/unittests.
  if (const std::string sources = joinPath(dirName(dirName(folder)), "unittests");
      suite.unit && baseName(dirName(folder)) == "test" && tree.has(sources))
    suite.directory = sources;
  const std::vector<Match> names = named.searchAll(text);
  for (const Match &name : names.empty() ? std::vector<Match>(1) : names)
    suites.emplace_back(suite).name = name[1];
}

std::vector<Suite> suitesOfTree(const Tree &tree) {
  // A log may name hundreds of tests, and all are looked for in one tree.
  static std::mutex guard;
  static std::pair<std::string, std::vector<Suite>> last;
  const std::scoped_lock lock(guard);
  if (last.first == tree.commit)
    return last.second;
  const auto configurations = litConfigurationsOf(tree);
  Strings all;
  for (const auto &[folder, blobs] : configurations)
    append(all, blobs);
  tree.repository.prefetch(all);
  std::vector<Suite> suites;
  for (const auto &[folder, blobs] : configurations) {
    std::string text;
    for (const std::string &blob : blobs)
      text += tree.repository.has(blob) ? tree.repository.blob(blob) + "\n" : "";
    addSuitesOf(folder, text, tree, suites);
  }
  last = {tree.commit, suites};
  return suites;
}

/// How much of `name` the suite accounts for. Premerge writes a dash for each dot.
size_t shareOfName(const Suite &suite, const std::string &name) {
  return replaceAll(name, ".", "-").starts_with(replaceAll(suite.name, ".", "-"))
             ? suite.name.size()
             : 0;
}

} // namespace

bool isLitConfiguration(std::string_view name) {
  static const Regex file(R"(^lit\.(?:site\.|common\.)?cfg(?:\.py)?(?:\.in)?$)");
  return name.starts_with("lit.") && file.matches(name);
}

std::vector<Suite> suitesCalled(const std::string &name, const Tree *tree, const Rules &rules) {
  const Suite *listed = rules.suiteNamed(name);
  if (listed != nullptr &&
      (tree == nullptr || (listed->name == name && tree->has(listed->directory))))
    return {*listed};
  std::vector<Suite> suites = tree != nullptr ? suitesOfTree(*tree) : std::vector<Suite>();
  if (listed != nullptr)
    suites.push_back(*listed);
  const auto share = [&](const Suite &suite) { return shareOfName(suite, name); };
  std::ranges::stable_sort(suites, std::greater(), share);
  if (!suites.empty() && share(suites[0]) == name.size())
    std::erase_if(suites, [&](const Suite &suite) { return share(suite) < name.size(); });
  // A rule's pattern is a match too, whatever the rule calls the suite.
  else if (listed != nullptr && share(suites[0]) == 0)
    return {*listed};
  return suites;
}

std::optional<Suite> suiteCalled(const std::string &name, const Tree *tree, const Rules &rules) {
  const std::vector<Suite> suites = suitesCalled(name, tree, rules);
  return !suites.empty() && (shareOfName(suites[0], name) > 0 || suites[0].pattern)
             ? std::optional(suites[0])
             : std::nullopt;
}

std::string checkTargetOf(const std::string &test, const Tree &tree) {
  static const Regex declared(R"((?m)^\s*add_\w*(?:lit|testsuite)\w*\(\s*(check-[\w-]+)\s)");
  std::string_view root = dirName(test);
  while (!root.empty() &&
         std::ranges::none_of(tree.repository.list(tree.commit, root),
                              [](const TreeEntry &file) { return isLitConfiguration(file.name); }))
    root = dirName(root);
  // A suite without a CMakeLists.txt is declared by the folder above it.
  const auto text = tree.read(joinPath(root, "CMakeLists.txt"));
  return declared
      .search(text ? *text : tree.read(joinPath(dirName(root), "CMakeLists.txt")).value_or(""))
      .str(1);
}

} // namespace culprit
