#include "build/Workspace.h"

#include "locate/LitTest.h"
#include "model/CMakeSettings.h"

namespace culprit {
namespace {

Strings projectsRead(const Tree &tree, const Recipe &recipe, const Rules &rules) {
  Strings names;
  for (const char *setting : {"LLVM_ENABLE_PROJECTS", "LLVM_ENABLE_RUNTIMES"})
    append(names, split(settingOf(recipe.settings, setting).value_or(""), ";"));
  const bool all =
      isIn("all", names) || recipe.sourceDirectory != "llvm" ||
      std::ranges::any_of(recipe.settings, [](auto &one) { return one.starts_with("-C"); });
  for (const Project &project : rules.projects)
    if (all || project.builtBy == "always" ||
        (!project.readIfExists.empty() && tree.has(project.readIfExists)))
      addOnce(names, project.name);
  for (size_t index = 0; index < names.size(); ++index)
    if (const Project *project = rules.projectNamed(names[index]))
      for (const Strings *more : {&project->needs, &project->reads})
        for (const std::string &name : *more)
          addOnce(names, name);
  return names;
}

/// Leaving out a few files saves nothing, and lit's configuration may read any of them.
bool isSmall(const Tree &tree, const std::string &folder) {
  constexpr size_t few = 1000;
  return tree.repository.listRecursively(folder, few).size() <= few;
}

/// All of a project, but of a large suite only the folders that CMake reads.
void addProject(const Tree &tree, const std::string &project, const Rules &rules,
                Strings &folders) {
  for (const TreeEntry &child : tree.repository.list(tree.commit, project)) {
    const std::string path = joinPath(project, child.name);
    const Suite *suite = rules.suiteOf(path);
    if (!child.isDirectory())
      continue;
    if (suite == nullptr || suite->unit || suite->build.empty() || isSmall(tree, child.id)) {
      folders.push_back(path);
      continue;
    }
    // In git's cone mode this brings the suite's own files too, whether or not it exists.
    folders.push_back(joinPath(path, "Unit"));
    for (const TreeEntry &folder : tree.repository.list(child.id))
      if (folder.isDirectory() && tree.has(joinPath(path, folder.name + "/CMakeLists.txt")))
        folders.push_back(joinPath(path, folder.name));
  }
}

void addTest(const Tree &tree, const std::string &path, Strings &folders) {
  for (std::string_view folder = dirName(path); isInTestFolder(std::string(folder) + "/");
       folder = dirName(folder))
    folders.push_back(joinPath(folder, "Inputs"));
  const LitTest test = LitTest::parse(path, tree.read(path).value_or(""));
  for (const std::string &named : test.namedFiles()) {
    const auto entry = tree.repository.entry(tree.commit, named);
    if (entry && !named.empty())
      folders.push_back(entry->isDirectory() ? named : joinPath(dirName(named), "Inputs"));
  }
  // A test may also include or import files below its own folder.
  if (contains(test.text, "include") || contains(test.text, "import"))
    folders.emplace_back(dirName(path));
}

} // namespace

Strings foldersToCheckOut(const Tree &tree, const Recipe &recipe, const std::vector<Check> &checks,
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
  for (const Check &check : checks)
    if (check.kind == Check::Kind::LitTest)
      addTest(tree, check.path, folders);
  std::erase(folders, "");
  return folders;
}

} // namespace culprit
