#include "build/Workspace.h"

#include "model/CMakeSettings.h"

namespace culprit {
namespace {

Strings projectsRead(const Tree &tree, const Recipe &recipe, const Rules &rules) {
  Strings names;
  for (const char *setting : {"LLVM_ENABLE_PROJECTS", "LLVM_ENABLE_RUNTIMES"})
    append(names, split(settingOf(recipe.settings, setting).value_or(""), ";"));
  if (recipe.firstStage)
    append(names, projectsRead(tree, *recipe.firstStage, rules));
  const bool all =
      isIn("all", names) ||
      (recipe.sourceDirectory != "llvm" && recipe.sourceDirectory != "runtimes") ||
      std::ranges::any_of(recipe.settings, [](auto &one) { return one.starts_with("-C"); });
  for (const Project &project : rules.projects)
    if (all || project.builtBy == "always" ||
        (!project.readIfExists.empty() && tree.has(project.readIfExists)))
      addOnce(names, project.name);
  for (size_t index = 0; index < names.size(); ++index) {
    if (const Project *project = rules.projectNamed(names[index])) {
      for (const std::string &name : project->buildsAlone ? Strings() : project->needs)
        addOnce(names, name);
      for (const std::string &name : project->reads)
        addOnce(names, name);
    }
  }
  return names;
}

/// Leaving out a few files saves nothing, and lit's configuration may read any of them.
bool isSmall(const Tree &tree, const std::string &folder) {
  constexpr size_t few = 1000;
  return tree.repository.listRecursively(folder, few).size() <= few;
}

/// The folder's own files and its Inputs/. In git's cone mode a folder brings the files of its
/// parents, whether or not it exists.
std::string onlyFilesOf(std::string_view folder) { return joinPath(folder, "Inputs"); }

/// Adds what the CMake files and lit configuration of `folder` name below it. CMake reads some
/// tests: Clang's copies a script out of test/AST.
void addNamedIn(const Tree &tree, const std::string &folder, Strings &folders) {
  static const Regex comment("#.*");
  static const Regex nextArgument(R"(["'],\s*["'])"); // of os.path.join
  static const Regex named(R"(add_subdirectory\s*\(\s*([\w.+-]+)\s*\)|\}/([\w.+/-]+)|)"
                           R"(([\w.+-]+/[\w.+/-]+))");
  for (const char *name : {"CMakeLists.txt", "lit.cfg.py", "lit.cfg"}) {
    const std::string text = nextArgument.replaceAll(
        comment.replaceAll(tree.read(joinPath(folder, name)).value_or(""), ""), "/");
    for (const Match &match : named.searchAll(text)) {
      const std::string path = normalPath(joinPath(folder, match.firstGroup()));
      if (path == folder || !isUnder(path, folder) || isIn(path, folders))
        continue;
      const auto entry = tree.repository.entry(tree.commit, path);
      if (entry && !entry->isDirectory())
        addOnce(folders, onlyFilesOf(dirName(path)));
      else if (entry)
        folders.push_back(path);
    }
  }
}

/// All of a project, but of a large suite only the folders that CMake reads.
void addProject(const Tree &tree, const std::string &project, const Rules &rules,
                Strings &folders) {
  for (const TreeEntry &child : tree.repository.list(tree.commit, project)) {
    const std::string path = joinPath(project, child.name);
    const Suite *suite = rules.suiteOf(path);
    if (!child.isDirectory())
      continue;
    if (suite == nullptr || suite->unit || rules.projectOf(path)->builtBy == "runtimes" ||
        isSmall(tree, child.id)) {
      folders.push_back(path);
      continue;
    }
    folders.push_back(joinPath(path, "Unit"));
    addNamedIn(tree, path, folders);
    for (const TreeEntry &folder : tree.repository.list(child.id))
      if (folder.isDirectory() && tree.has(joinPath(path, folder.name + "/CMakeLists.txt")))
        folders.push_back(joinPath(path, folder.name));
  }
}

void addTest(const Tree &tree, const LitTest &test, Strings &folders) {
  const std::string &path = test.path;
  for (std::string_view folder = dirName(path); isInTestFolder(std::string(folder) + "/");
       folder = dirName(folder))
    folders.push_back(onlyFilesOf(folder));
  for (const std::string &named : test.namedFiles()) {
    const auto entry = tree.repository.entry(tree.commit, named);
    if (entry && !named.empty())
      folders.push_back(entry->isDirectory() ? named : onlyFilesOf(dirName(named)));
  }
  // A test may also include or import files below its own folder.
  if (contains(test.text, "include") || contains(test.text, "import"))
    folders.emplace_back(dirName(path));
}

} // namespace

Strings foldersToCheckOut(const Tree &tree, const Recipe &recipe, const std::vector<Needs> &checks,
                          const Rules &rules) {
  if (!recipe.llvmProject || recipe.options.fullCheckout)
    return {};
  const Strings projects = projectsRead(tree, recipe, rules);
  Strings folders;
  for (const TreeEntry &top : tree.repository.list(tree.commit, "")) {
    if (top.isDirectory() && rules.projectNamed(top.name) == nullptr)
      folders.push_back(top.name);
    else if (isIn(top.name, projects))
      addProject(tree, top.name, rules, folders);
  }
  for (const std::string &file : recipe.cacheFiles)
    folders.emplace_back(dirName(file));
  for (const Needs &check : checks) {
    for (const LitTest &test : check.tests)
      addTest(tree, test, folders);
    if (!check.runsTools && tree.has(check.path))
      folders.emplace_back(dirName(check.path));
  }
  std::erase(folders, "");
  return folders;
}

} // namespace culprit
