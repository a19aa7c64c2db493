#include "locate/Libraries.h"

#include "log/Paths.h"

namespace culprit {
namespace {

/// A list file may declare several. Each has the words of its own commands, and of those that are
/// about none of them, such as the setting of a variable.
std::vector<Library> librariesIn(const Tree &tree, std::string_view folder) {
  static const Regex comment("#.*");
  static const Regex command(R"((\w+)\s*\(([^()]*)\))");
  static const Regex declares(R"(^add_\w*(?:library|tool|target|executable|utility|unittest)$)");
  const std::string listFile = joinPath(folder, "CMakeLists.txt");
  const std::string text = comment.replaceAll(tree.read(listFile).value_or(""), "");
  std::vector<Library> libraries;
  Strings common;
  for (const Match &match : command.searchAll(text)) {
    const Strings words = split(match[2], " \t\r\n\"");
    if (words.empty())
      continue;
    const auto owner = std::ranges::find(libraries, words[0], &Library::name);
    if (owner != libraries.end())
      append(owner->words, words);
    else if (declares.matches(match[1]) && !contains(match[1], "custom") &&
             !contains(match[1], "tablegen") && !contains(words[0], "$"))
      libraries.push_back(
          {(match[1] == "add_llvm_target" ? "LLVM" : "") + words[0], listFile, words});
    else
      append(common, words);
  }
  for (Library &library : libraries)
    append(library.words, common);
  return libraries;
}

/// The nearest library that lists the file, or else the first of the nearest list file.
Library libraryOf(const Tree &tree, std::string_view path) {
  for (std::string_view folder = dirName(path);; folder = dirName(folder)) {
    const std::vector<Library> libraries = librariesIn(tree, folder);
    const std::string_view relative = path.substr(folder.empty() ? 0 : folder.size() + 1);
    for (const Library &library : libraries)
      if (isIn(relative, library.words))
        return library;
    if (!libraries.empty())
      return libraries.front();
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
    const std::vector<Library> libraries = librariesIn(tree, folder);
    if (const auto library = std::ranges::find(libraries, wanted, &Library::name);
        library != libraries.end()) {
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

Strings chainOfLinks(const Library &from, const Library &to, const Tree &tree,
                     const SourceIndex &index) {
  std::set<std::string_view> folders;
  for (const std::string &path : index.files())
    folders.insert(dirName(path));
  std::vector<Library> unreached;
  for (const std::string_view folder : folders)
    std::ranges::move(librariesIn(tree, folder), std::back_inserter(unreached));
  std::vector<std::pair<Library, Strings>> reached = {{from, {from.name}}};
  for (size_t next = 0; next < reached.size(); ++next) {
    const auto [library, chain] = reached[next];
    if (library.name == to.name)
      return chain;
    for (const Library &other : std::exchange(unreached, {})) {
      if (!library.links(other))
        unreached.push_back(other);
      else if (other.name != library.name)
        reached.emplace_back(other, chain).second.push_back(other.name);
    }
  }
  return {};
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
