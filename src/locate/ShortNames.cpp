// The tests and files that people mean by the end of a path.

#include "locate/Tree.h"

#include <llvm/ADT/StringRef.h>

#include <array>
#include <set>

namespace culprit {
namespace {

bool mayBeLitTest(std::string_view path) {
  return isPlainTest(path) && !contains(path, "/Inputs/");
}

} // namespace

Strings pathsEndingIn(const Tree &tree, const std::string &name) {
  const std::string ending = "/" + name;
  std::array<std::set<std::string>, 4> found;
  for (const TreeEntry &file :
       tree.repository.listRecursively(tree.repository.commit(tree.commit).tree)) {
    const std::string_view path = file.name;
    if (!contains(path, ending) || path.starts_with("utils/bazel/") || contains(path, "utils/gn/"))
      continue;
    const bool isTest = mayBeLitTest(path);
    const bool counts = isTest || (isSourceFile(path) && !isInTestFolder(path));
    if (counts && path.ends_with(ending))
      found[0].emplace(path);
    else if (counts && path.substr(0, path.size() - extension(path).size()).ends_with(ending))
      found[isTest ? 1 : 2].emplace(path);
    else if (const size_t at = path.find(ending + "/"); counts && at != std::string_view::npos)
      found[3].emplace(path.substr(0, at + ending.size()));
  }
  for (const auto &paths : found)
    if (!paths.empty())
      return {paths.begin(), paths.end()};
  return {};
}

Strings testsNamed(const Tree &tree, const Rules &rules, const std::string &name) {
  if (const std::string test = findTest(tree, rules, name); !test.empty())
    return {test};
  const std::string path = normalPath(name);
  if (path.empty() || path.starts_with('/') || contains(name, " :: "))
    return {};
  Strings tests = pathsEndingIn(tree, path);
  std::erase_if(tests, [](const std::string &found) { return !mayBeLitTest(found); });
  return tests;
}

std::string suggestTests(const Tree &tree, const std::string &name) {
  constexpr size_t mostSuggested = 3;
  const size_t separator = name.rfind(" :: ");
  const std::string path = separator == std::string::npos ? name : name.substr(separator + 4);
  const llvm::StringRef wanted(baseName(path));
  const unsigned mostEdits = stem(path).size() < 6 ? 1 : 2;
  // By how much the file's name differs, and then its folder.
  std::set<std::pair<std::pair<unsigned, unsigned>, std::string>> near;
  for (const TreeEntry &file :
       tree.repository.listRecursively(tree.repository.commit(tree.commit).tree)) {
    const std::string_view own = contains(path, ".") ? baseName(file.name) : stem(file.name);
    if (const unsigned edits = wanted.edit_distance(own, /*AllowReplacements=*/true, mostEdits);
        edits <= mostEdits && mayBeLitTest(file.name))
      near.insert({{edits, llvm::StringRef(path).edit_distance(file.name)}, file.name});
  }
  Strings best;
  for (const auto &[distance, test] : near)
    if (best.size() < mostSuggested)
      best.push_back(test);
  return best.empty() ? "" : "did you mean " + join(best, " or ") + "? If not, ";
}

} // namespace culprit
