#pragma once

#include "culprit/model/Failure.h"
#include "git/Repository.h"
#include "rules/Rules.h"

namespace culprit {

/// A repository's files at one commit, read without checking it out.
struct Tree {
  Repository repository;
  std::string commit;

  bool has(std::string_view path) const { return repository.entry(commit, path).has_value(); }
  std::optional<std::string> read(std::string_view path) const {
    return repository.read(commit, path);
  }
  bool isLlvmProject() const { return has("llvm/CMakeLists.txt"); }
};

bool isSourceFile(std::string_view path);
bool isCMakeFile(std::string_view path);
bool isDocumentation(std::string_view path);
/// Whether the path is in a folder of lit tests. Unit tests are compiled, so they are not.
bool isInTestFolder(std::string_view path);
/// A file of a test folder that is neither built nor read by lit for every test.
bool isPlainTest(std::string_view path);

/// The path of the lit test that `name` means: a path, "Suite :: path", or premerge's spelling.
/// Empty where the tree has no such file.
std::string findTest(const Tree &tree, const Rules &rules, const std::string &name);
/// The same for a name that a person typed, which may be only the end of a path, with or without
/// its extension. Several tests may have such a name.
Strings testsNamed(const Tree &tree, const Rules &rules, const std::string &name);
/// The tests and sources that end so; or else those that do but for their extension; or else the
/// folders.
Strings pathsEndingIn(const Tree &tree, const std::string &name);
/// "did you mean TEST? If not, " where some test has nearly this name; or "".
std::string suggestTests(const Tree &tree, const std::string &name);
/// The path that "Suite :: path" has in llvm-project, whether or not any tree has it.
std::string usualPathOf(const std::string &name, const Rules &rules);
/// Replaces paths that the log could not place with the tree's own.
void placeInTree(Failure &failure, const Tree &tree);

} // namespace culprit
