#include "locate/Tree.h"

#include "locate/Suites.h"
#include "log/Paths.h"

#include <array>

namespace culprit {
namespace {

/// `relative` below `root`, allowing for the dots that premerge's spelling turns into underscores.
std::string findBelow(const Tree &tree, std::string root, std::string_view relative) {
  for (const std::string &part : split(relative, "/")) {
    std::string next = joinPath(root, part);
    if (!tree.has(next)) {
      const auto entries = tree.repository.list(tree.commit, root);
      const auto found = std::ranges::find_if(entries, [&](const TreeEntry &entry) {
        return replaceAll(entry.name, ".", "_") == part;
      });
      if (found == entries.end())
        return "";
      next = joinPath(root, found->name);
    }
    root = std::move(next);
  }
  return root;
}

bool isFile(const Tree &tree, const std::string &path) {
  const auto entry = tree.repository.entry(tree.commit, path);
  return entry && !entry->isDirectory();
}

/// The longest end of `path` that is a file of the tree, or else `path`.
std::string longestSuffixInTree(const std::string &path, const Tree &tree) {
  for (std::string_view rest = path; !rest.empty(); rest.remove_prefix(rest.find('/') + 1)) {
    if (!rest.starts_with('/') && isFile(tree, std::string(rest)))
      return std::string(rest);
    // In llvm-project a bare "CMakeLists.txt" or "README.md" would match by chance.
    if (!contains(rest, "/") || (tree.isLlvmProject() && rest.find('/') == rest.rfind('/')))
      break;
  }
  return path;
}

} // namespace

bool isSourceFile(std::string_view path) {
  constexpr std::array<std::string_view, 10> extensions = {".cpp", ".h",  ".td",  ".def", ".inc",
                                                           ".c",   ".cc", ".hpp", ".cxx", ".hh"};
  return isIn(extension(path), extensions);
}

bool isCMakeFile(std::string_view path) {
  return baseName(path) == "CMakeLists.txt" || extension(path) == ".cmake";
}

bool isDocumentation(std::string_view path) {
  const std::string_view type = extension(path);
  return type == ".md" || type == ".rst" ||
         ((type == ".html" || type == ".png" || type == ".svg") && !isInTestFolder(path));
}

bool isInTestFolder(std::string_view path) {
  return path.starts_with("test/") || path.starts_with("tests/") || contains(path, "/test/") ||
         contains(path, "/tests/");
}

bool isPlainTest(std::string_view path) {
  // Any other file may be a script or data that lit's configuration hands to every test.
  static const Regex test(
      R"(\.(?i:ll|mir|mlir|fir|s|td|test|yaml|c|cc|cpp|cppm|m|mm|cl|clcpp|cu|hip|hlsl|f|f90|cuf|)"
      R"(spt|spvasm)$|/Inputs/|/Disassembler/)");
  // MLIR compiles what is in test/lib, and libc all of its tests.
  return isInTestFolder(path) && !contains(path, "test/lib/") && !path.starts_with("libc/test/") &&
         test.matches(path);
}

std::string usualPathOf(const std::string &name, const Rules &rules) {
  const size_t separator = name.rfind(" :: ");
  const Suite *suite =
      separator == std::string::npos ? nullptr : rules.suiteNamed(name.substr(0, separator));
  return suite == nullptr ? "" : normalPath(joinPath(suite->directory, name.substr(separator + 4)));
}

std::string findTest(const Tree &tree, const Rules &rules, const std::string &name) {
  if (isFile(tree, normalPath(name)))
    return normalPath(name);
  const std::string litName = contains(name, " :: ") ? name : testNameFromJUnit(name);
  const size_t separator = litName.rfind(" :: ");
  if (separator == std::string::npos)
    return "";
  for (const Suite &suite : suitesCalled(litName.substr(0, separator), &tree, rules))
    if (std::string path =
            findBelow(tree, suite.directory, normalPath(litName.substr(separator + 4)));
        isFile(tree, path))
      return path;
  return "";
}

void placeInTree(Failure &failure, const Tree &tree) {
  failure.file = longestSuffixInTree(failure.file, tree);
  for (Frame &frame : failure.frames)
    frame.file = longestSuffixInTree(frame.file, tree);
}

} // namespace culprit
