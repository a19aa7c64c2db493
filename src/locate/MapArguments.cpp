#include "locate/MapArguments.h"

#include "culprit/support/Error.h"
#include "sys/Progress.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Finds what an argument names, as paths in the repository.
class ArgumentFinder {
public:
  ArgumentFinder(const Tree &tree, const std::string &revision, const Rules &rules)
      : tree(tree), revision(revision), rules(rules) {}

  /// A folder of tests stands for its tests. Any other folder stays one path.
  Strings pathsOf(const std::string &given) const {
    Strings paths;
    for (const std::string &path : find(given)) {
      if (!isFolder(path) || !isInTestFolder(path + "/")) {
        paths.push_back(path);
        continue;
      }
      const auto tests = testsBelow(tree, path);
      if (tests.empty())
        throw Error(fmt::format("the folder {} holds no lit test; name another folder", path));
      Strings blobs;
      for (const TreeEntry &test : tests) {
        paths.push_back(test.name);
        blobs.push_back(test.id);
      }
      tree.repository.prefetch(blobs);
    }
    return paths;
  }

  bool isFolder(const std::string &path) const {
    const auto entry = tree.repository.entry(tree.commit, path);
    return entry && entry->isDirectory();
  }

  std::string textOf(const std::string &path) const {
    try {
      const auto text = tree.read(path);
      return text ? *text : readFile(tree.repository.root() / path).value_or("");
    } catch (const Error &error) {
      // Some mirrors lack their largest files, and a test's path still says much.
      announce(fmt::format("{} is mapped by its path alone: {}", path, error.what()));
      return "";
    }
  }

private:
  /// A path that exists from the current folder is meant from there.
  std::string fromRoot(const std::string &given) const {
    std::error_code error;
    if (!fs::exists(given, error))
      return given;
    const fs::path whole = fs::absolute(given);
    const fs::path path = fs::is_directory(whole, error)
                              ? fs::weakly_canonical(whole)
                              : fs::weakly_canonical(whole.parent_path()) / whole.filename();
    const std::string relative = path.lexically_relative(tree.repository.root());
    return relative.starts_with("..") ? given : relative;
  }

  Strings find(const std::string &given) const {
    const std::string name = fromRoot(given);
    if (const std::string test = findTest(tree, rules, name); !test.empty())
      return {test};
    const std::string path = normalPath(contains(name, " :: ") ? usualPathOf(name, rules) : name);
    const bool isInside = !path.empty() && path != "." && !path.starts_with('/');
    if (isInside && isFolder(path))
      return {path};
    // A test that is still being written is only in the working tree.
    if (std::error_code error;
        revision.empty() && fs::is_regular_file(tree.repository.root() / name, error))
      return {path};
    const Strings found = isInside ? pathsEndingIn(tree, path) : Strings();
    if (found.empty())
      throw Error(
          fmt::format("{} has no test '{}', and no source file or folder of that name; "
                      "{}give its path in the repository or its name in lit, or another --rev",
                      revision.empty() ? "HEAD" : revision, given, suggestTests(tree, name)));
    constexpr size_t mostNamesakes = 10;
    if (found.size() > (isFolder(found[0]) ? 1 : mostNamesakes))
      throw Error(fmt::format("'{}' could mean {} paths, such as {} and {}; give more of the path",
                              given, found.size(), found[0], found[1]));
    return found;
  }

  const Tree &tree;
  const std::string &revision;
  const Rules &rules;
};

bool isImplementation(const LitTest &file) {
  const bool isAmongTests = isInTestFolder(file.path) && !contains(file.path, "test/lib/");
  return isSourceFile(file.path) && !isAmongTests && !contains(file.path, "unittests/") &&
         std::ranges::none_of(file.runLines, [](const RunLine &line) { return line.line < 10; });
}

/// Names the functions that ran, and puts last the .cpp files of which none did.
void applyTrace(const Trace &trace, const ArgumentFinder &finder,
                std::vector<ImplementationFile> &files) {
  constexpr size_t mostNamed = 3;
  if (trace.functionsRun() == 0)
    return;
  for (ImplementationFile &file : files) {
    if (extension(file.path) == ".cpp" || extension(file.path) == ".h")
      file.functions = trace.functionsRunIn(finder.textOf(file.path));
    Strings named = file.functions;
    if (named.size() > mostNamed + 1) {
      named.resize(mostNamed);
      named.back() += fmt::format(" and {} more", file.functions.size() - mostNamed);
    }
    if (!named.empty())
      file.why += "; the test runs " + join(named, ", ");
  }
  std::ranges::stable_partition(files, [](const ImplementationFile &file) {
    return extension(file.path) != ".cpp" || !file.functions.empty();
  });
}

} // namespace

std::vector<TestMapping> mapArguments(const Strings &arguments, const Repository &repository,
                                      const std::string &revision, const Rules &rules,
                                      const fs::path &cache,
                                      const std::function<Trace(const std::string &test)> &trace) {
  constexpr size_t filesListed = 10;
  constexpr size_t testsListed = 30;
  const Tree tree = {repository,
                     repository.resolve(revision.empty() ? "HEAD" : revision, "revision")};
  const ArgumentFinder finder(tree, revision, rules);
  Strings paths;
  for (const std::string &given : arguments)
    append(paths, finder.pathsOf(given));

  Mapper mapper(rules, tree, cache);
  std::vector<TestMapping> mappings;
  for (const std::string &path : paths) {
    if (paths.size() > filesListed)
      showStatus(fmt::format("mapping {} of {}", mappings.size() + 1, paths.size()));
    const bool isFolder = finder.isFolder(path);
    const Subject subject = {LitTest::parse(path, isFolder ? "" : finder.textOf(path))};
    TestMapping &mapping = mappings.emplace_back();
    if (isFolder || isImplementation(subject.test)) {
      mapping.source = path;
      mapping.coveredBy = testsCovering(path, tree, rules, mapper, testsListed);
      mapping.maintainers = maintainersOf({{isFolder ? path + "/" : path, "", 1}}, tree);
    } else {
      mapping.test = path;
      mapping.implementation = mapper.map(subject, trace ? 4 * filesListed : filesListed);
      if (trace)
        applyTrace(trace(path), finder, mapping.implementation);
      mapping.implementation.resize(std::min(mapping.implementation.size(), filesListed));
      mapping.maintainers = maintainersOf(mapping.implementation, tree);
    }
  }
  clearStatus();
  return mappings;
}

} // namespace culprit
