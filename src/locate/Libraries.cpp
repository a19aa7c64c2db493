#include "locate/Libraries.h"

#include "log/Paths.h"

#include <set>

namespace culprit {
namespace {

std::optional<Library> libraryIn(const Tree &tree, std::string_view folder) {
  static const Regex comment("#.*");
  static const Regex declaration(
      R"(\badd_(\w*(?:library|tool|target|executable|utility|unittest))\s*\(\s*([\w.+-]+))");
  const std::string listFile = joinPath(folder, "CMakeLists.txt");
  const std::string text = comment.replaceAll(tree.read(listFile).value_or(""), "");
  for (const Match &match : declaration.searchAll(text))
    if (!match[1].starts_with("custom") && !contains(match[1], "tablegen"))
      return Library{(match[1] == "llvm_target" ? "LLVM" : "") + match.str(2), listFile,
                     split(text, " \t\r\n()\"")};
  return std::nullopt;
}

Library libraryOf(const Tree &tree, std::string_view path) {
  for (std::string_view folder = dirName(path);; folder = dirName(folder)) {
    if (auto library = libraryIn(tree, folder))
      return *library;
    if (folder.empty())
      return {};
  }
}

/// `object` is "library/file" or "file". A file that only a pull request has is placed in its
/// library's folder.
void addUser(const std::string &object, const Tree &tree, const SourceIndex &index,
             std::vector<LinkedFile> &users) {
  const std::string_view name = baseName(object);
  const std::string_view wanted = dirName(object);
  std::set<std::string_view> folders;
  for (const std::string &path : index.files()) {
    folders.insert(dirName(path));
    if (baseName(path) != name)
      continue;
    if (Library library = libraryOf(tree, path); wanted.empty() || library.name == wanted) {
      users.push_back({path, std::move(library)});
      return;
    }
  }
  for (const std::string_view folder : folders) {
    if (auto library = libraryIn(tree, folder); library && library->name == wanted) {
      users.push_back({joinPath(folder, name), *library});
      return;
    }
  }
}

Strings definersOf(const std::string &name, const SourceIndex &index) {
  const Strings parts = split(name, ":");
  if (parts.empty())
    return {};
  Strings files;
  if (parts.size() > 1)
    files = index.filesWith(Role::Defines, parts[parts.size() - 2] + "::" + parts.back());
  // A bare method name, such as "run", would match any function.
  if (files.empty() &&
      (parts.size() < 3 || parts.back()[0] <= 'Z' || index.rarity(parts.back()) > 0.5))
    files = index.filesWith(Role::Defines, parts.back());
  std::erase_if(files, [](const std::string &path) { return !extension(path).starts_with(".c"); });
  return files;
}

} // namespace

std::string Library::component() const { return name.substr(name.starts_with("LLVM") ? 4 : 0); }

bool Library::links(const Library &other) const {
  return name == other.name || isIn(other.name, words) || isIn(other.component(), words);
}

LinkFacts linkFactsOf(const Failure &failure, const Tree &tree, const SourceIndex &index) {
  constexpr size_t most = 5;
  LinkFacts facts;
  for (size_t at = 0; at < std::min(failure.objects.size(), most); ++at)
    addUser(failure.objects[at], tree, index, facts.users);
  if (facts.users.empty() && tree.has(failure.file) && !failure.file.empty())
    facts.users.push_back({failure.file, libraryOf(tree, failure.file)});

  const bool undefined = !contains(failure.message, "duplicate");
  for (size_t at = 0; at < std::min(failure.symbols.size(), most); ++at) {
    const std::string name = qualifiedName(failure.symbols[at]);
    const Strings paths = definersOf(name, index);
    for (const std::string &path : paths) {
      const LinkedFile definer = {path, libraryOf(tree, path), name};
      if (std::ranges::count(facts.definers, path, &LinkedFile::path) == 0)
        facts.definers.push_back(definer);
      for (const LinkedFile &user : facts.users)
        if (undefined && paths.size() == 1 && !facts.missingDependency &&
            !definer.library.name.empty() && !user.library.links(definer.library))
          facts.missingDependency = {user, definer};
    }
  }
  return facts;
}

} // namespace culprit
