#include "check/Risks.h"

namespace culprit {
namespace {

/// What the test's own folders say in their lit.local.cfg, in lower case.
std::string localConfigurationOf(const std::string &test, const Tree &tree) {
  std::string text;
  for (std::string_view folder = dirName(test); !folder.empty(); folder = dirName(folder))
    text += tree.read(joinPath(folder, "lit.local.cfg")).value_or("");
  return toLower(text);
}

bool generatesCode(const RunCommand &command) {
  if (isIn(command.program, Strings{"llc", "llvm-mc", "llvm-mca"}))
    return true;
  const auto has = [&](const char *flag) { return isIn(flag, command.arguments); };
  return command.program == "%clang_cc1" && (has("-emit-obj") || has("-S")) &&
         std::ranges::none_of(command.arguments, [](const std::string &word) {
           return word.starts_with("-emit-llvm") || isIn(word, Strings{"-fsyntax-only", "-E"});
         });
}

std::vector<UnguardedBackend> unguardedBackends(const LitTest &test, const Tree &tree,
                                                const Rules &rules) {
  // Any other condition may imply the back end in a way that only lit knows.
  static const Regex conditional(R"(\b(?:UNSUPPORTED|XFAIL):|%if\b|RUN:\s*not\b)");
  const bool isPlain =
      !conditional.matches(test.text) && isIn(trim(test.requirements), Strings{"", "asserts"});
  const std::string guards = toLower(test.requirements) + localConfigurationOf(test.path, tree);
  std::vector<UnguardedBackend> found;
  for (const Backend *backend : test.backends(rules)) {
    if (contains(guards, toLower(backend->name)))
      continue;
    const bool isCertain = std::ranges::any_of(test.commands, [&](const RunCommand &command) {
      return generatesCode(command) &&
             isIn(backend, LitTest{.commands = {command}}.backends(rules));
    });
    found.push_back({backend, isCertain && isPlain && !contains(guards, "unsupported")});
  }
  return found;
}

} // namespace

bool isOnlyForPeople(const std::string &path) {
  return !isInTestFolder(path) && !isCMakeFile(path) &&
         (isDocumentation(path) || path.starts_with('.') || baseName(path).starts_with('.') ||
          (contains("/" + path, "/docs/") && !isSourceFile(path)));
}

bool mayReachAnyTest(const std::string &path) {
  // Of a test folder, CMake reads its own files and lit's templates, and MLIR compiles test/lib.
  if (isInTestFolder(path))
    return !contains(path, "/Inputs/") &&
           (isCMakeFile(path) || extension(path) == ".in" || contains(path, "test/lib/"));
  return !isOnlyForPeople(path);
}

std::vector<LitTest> testsChanged(const std::string &from, const std::string &to, const Tree &tree,
                                  const Rules &rules) {
  // The tests of libc++ and of LLDB's API need no RUN line.
  static const Regex implicit(R"(\.(?:pass|verify|fail)\.cpp$|/API/.*/Test\w+\.py$)");
  std::vector<LitTest> tests;
  for (const FileChange &change : tree.repository.changes(from, to)) {
    const Suite *suite = rules.suiteOf(change.path);
    if (!isInTestFolder(change.path) || contains(change.path, "/Inputs/") ||
        (suite != nullptr && suite->unit))
      continue;
    if (LitTest test = LitTest::parse(change.path, tree.read(change.path).value_or(""));
        !test.runLines.empty() || (!test.text.empty() && implicit.matches(test.path)))
      tests.push_back(std::move(test));
  }
  return tests;
}

std::vector<UnguardedBackend> newlyUnguarded(const LitTest &test, const Tree &before,
                                             const Tree &tree, const Rules &rules) {
  std::vector<UnguardedBackend> backends = unguardedBackends(test, tree, rules);
  if (const auto text = backends.empty() ? std::nullopt : before.read(test.path))
    for (const UnguardedBackend &old :
         unguardedBackends(LitTest::parse(test.path, *text), before, rules))
      std::erase_if(backends, [&](const UnguardedBackend &one) {
        return one.backend == old.backend && one.isCertain && old.isCertain;
      });
  return backends;
}

size_t wordsSharedWith(const std::string &paths, const std::string &test) {
  return std::ranges::count_if(split(toLower(test), "/-_."), [&](const std::string &word) {
    return word.size() > 2 && contains(paths, word);
  });
}

bool mayMeetOldOutput(const LitTest &test, const Tree &before) {
  const auto commandsIn = [](const LitTest &one) {
    std::string text;
    for (const RunLine &line : one.runLines)
      text += line.text + "\n";
    return text;
  };
  const std::string old =
      commandsIn(LitTest::parse(test.path, before.read(test.path).value_or("")));
  return contains(toLower(old), "%t") && contains(toLower(test.text), "%t") &&
         old != commandsIn(test);
}

std::vector<LitTest> testsReachedBy(const std::vector<FileChange> &changes,
                                    std::vector<LitTest> tests, Mapper &mapper) {
  constexpr size_t filesListed = 10;
  // A base that is weeks ahead has thousands of new tests. Those named like the change go first.
  constexpr size_t mostMapped = 200;
  std::string touched;
  for (const FileChange &change : changes)
    touched += isInTestFolder(change.path) ? "" : toLower(change.path) + "\n";
  std::ranges::stable_sort(tests, std::greater(), [&](const LitTest &test) {
    return wordsSharedWith(touched, test.path);
  });
  tests.resize(touched.empty() ? 0 : std::min(tests.size(), mostMapped));
  std::erase_if(tests, [&](const LitTest &test) {
    return std::ranges::none_of(
        mapper.map({test}, filesListed), [&](const ImplementationFile &file) {
          return std::ranges::count(changes, file.path, &FileChange::path) > 0;
        });
  });
  return tests;
}

} // namespace culprit
