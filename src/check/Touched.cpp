#include "check/Touched.h"

#include "build/UserOutputs.h"
#include "check/Risks.h"

namespace culprit {
namespace {

using Edges = std::vector<const Edge *>;

bool edgeLinks(const Edge &edge) { return contains(edge.rule, "_LINKER__"); }
bool edgeLinksProgram(const Edge &edge) { return contains(edge.rule, "EXECUTABLE_LINKER"); }

/// The build's commands, by the files that they read.
class Readers {
public:
  Readers(const Manifest &manifest, const fs::path &checkout, const UserBuild &user,
          const fs::path &scratch)
      : manifest(manifest), checkout(checkout / "") {
    for (const Edge &edge : manifest.edges)
      for (const std::string &input : edge.inputs)
        byInput[input].push_back(&edge);
    const UserOutputs outputs(user, scratch);
    if (!outputs.dependencies)
      return;
    const Moves moves = {{user.build, manifest.folder}, {user.checkout, checkout}};
    std::vector<Edges *> lists;
    lists.reserve(outputs.dependencies->files.size());
    for (const std::string &file : outputs.dependencies->files)
      lists.push_back(&byInput[manifest.nameOf(movePaths(file, moves))]);
    for (const auto &[output, entry] : outputs.dependencies->byOutput)
      if (const Edge *edge = manifest.edgeFor(outputs.manifest.nameOf(output)))
        for (const size_t input : entry.inputs)
          lists[input]->push_back(edge);
  }

  Edges of(const std::string &name) const {
    const auto found = byInput.find(name);
    return found != byInput.end() ? found->second : Edges();
  }

  /// Takes a path of the checkout.
  Edges ofFile(const std::string &path) const {
    Edges edges = of(checkout + path);
    // Ninja does not always keep what TableGen read; a .td file feeds at least its own folder.
    if (edges.empty() && extension(path) == ".td")
      for (const Edge &edge : manifest.edges)
        if (edge.generates() && std::ranges::any_of(edge.inputs, [&](const std::string &input) {
              return extension(input) == ".td" && dirName(input) == dirName(checkout + path);
            }))
          edges.push_back(&edge);
    return edges;
  }

  bool readAnyOf(const std::string &folder) const {
    const std::string start = checkout + folder + "/";
    return std::ranges::any_of(manifest.edges, [&](const Edge &edge) {
      return edge.compiles() && !edge.inputs.empty() && edge.inputs[0].starts_with(start);
    });
  }

  /// The edges, and all that have to run after them.
  std::set<const Edge *> downstreamOf(Edges pending) const {
    std::set<const Edge *> reached;
    while (!pending.empty()) {
      const Edge *edge = pending.back();
      pending.pop_back();
      if (reached.insert(edge).second)
        for (const std::string &output : edge->outputs)
          std::ranges::copy(of(output), std::back_inserter(pending));
    }
    return reached;
  }

  /// The file of the checkout that the edge compiles, or "".
  std::string sourceOf(const Edge *edge) const {
    return edge != nullptr && edge->compiles() && !edge->inputs.empty() &&
                   edge->inputs[0].starts_with(checkout)
               ? edge->inputs[0].substr(checkout.size())
               : "";
  }

private:
  const Manifest &manifest;
  std::string checkout;
  std::unordered_map<std::string, Edges> byInput;
};

class TouchFinder {
public:
  TouchFinder(const Change &change, const Manifest &manifest, const Readers &readers,
              const UserBuild &user, const Rules &rules)
      : change(change), manifest(manifest), readers(readers), user(user), rules(rules) {}

  Touched find() {
    for (const FileChange &file : change.files)
      if (!isOnlyForPeople(file.path))
        addFile(file);
    addNewHeaders();
    for (const std::string &path : touched.read)
      addIncluder(path);
    addWhatUserHasBuilt();
    for (const Edge *edge : wanted)
      addTarget(*edge);
    return std::move(touched);
  }

private:
  /// A header of libc++ has no extension, so every file counts in a project that is not built.
  bool isMeantToBeBuilt(const std::string &path) const {
    return isSourceFile(path) || isCMakeFile(path) ||
           (rules.projectOf(path) != nullptr && !readers.readAnyOf(path.substr(0, path.find('/'))));
  }

  void addFile(const FileChange &file) {
    const Edges edges = readers.ofFile(file.path);
    std::ranges::copy(edges, std::back_inserter(seeds));
    reconfigures |= std::ranges::count(edges, "RERUN_CMAKE", &Edge::rule) > 0;
    if (file.after.id.empty())
      return;
    if (!edges.empty())
      touched.read.push_back(file.path);
    else if (!isInTestFolder(file.path) && isMeantToBeBuilt(file.path))
      touched.unread.push_back(file.path);
    for (const Edge *edge : edges)
      if (readers.sourceOf(edge) == file.path) {
        addOnce(touched.compiled, file.path);
        wanted.insert(edge);
        for (const Edge *linker : readers.of(edge->outputs.at(0)))
          if (edgeLinks(*linker)) {
            wanted.insert(linker);
            edited.insert(linker);
          }
      } else if (edge->generates() && extension(file.path) == ".td") {
        wanted.insert(edge);
      }
  }

  /// The user's build may never have seen a header that only the change includes.
  void addNewHeaders() {
    const Tree merged = change.merged();
    for (size_t next = 0; next < touched.read.size() && !touched.unread.empty(); ++next) {
      const std::string text = merged.read(touched.read[next]).value_or("");
      std::erase_if(touched.unread, [&](const std::string &path) {
        const bool isIncluded = contains(text, std::string(baseName(path)) + '"') ||
                                contains(text, std::string(baseName(path)) + '>');
        addOnce(touched.read, isIncluded ? path : "");
        return isIncluded;
      });
    }
  }

  void addIncluder(const std::string &header) {
    std::string best;
    for (const Edge *edge : readers.ofFile(header)) {
      const std::string source = readers.sourceOf(edge);
      if (isIn(source, touched.compiled))
        return;
      if (best.empty() || stem(source) == stem(header))
        best = source;
    }
    addOnce(touched.compiled, best);
  }

  void addWhatUserHasBuilt() {
    const std::set<const Edge *> reached = readers.downstreamOf(seeds);
    const Edge *smallestProgram = nullptr;
    for (const Edge &edge : manifest.edges) {
      // What a change to the configuration reaches cannot be told beforehand.
      if ((reconfigures || reached.contains(&edge)) && (edge.compiles() || edgeLinks(edge)) &&
          fs::exists(user.build / edge.outputs.at(0)))
        wanted.insert(&edge);
      if (reached.contains(&edge) && edgeLinksProgram(edge) &&
          (smallestProgram == nullptr || edge.inputs.size() < smallestProgram->inputs.size()))
        smallestProgram = &edge;
    }
    // Making a static library resolves no symbol.
    if (smallestProgram != nullptr &&
        std::ranges::none_of(wanted, [](const Edge *edge) { return edgeLinksProgram(*edge); }))
      wanted.insert(smallestProgram);
  }

  void addTarget(const Edge &edge) {
    const std::string &output = edge.outputs.at(0);
    // Thousands of objects would not fit a command line.
    if (std::ranges::none_of(readers.of(output),
                             [&](const Edge *reader) { return wanted.contains(reader); }))
      touched.targets.push_back(output);
    if (!edgeLinksProgram(edge) || edge.inputs.empty())
      return;
    if (const std::string source = readers.sourceOf(manifest.edgeFor(edge.inputs[0]));
        contains("/" + source, "/unittests/"))
      (edited.contains(&edge) ? touched.editedUnitTests : touched.otherUnitTests)
          .push_back(
              {&unitTestCheck, std::string(dirName(source)), std::string(baseName(output)), "*"});
  }

  const Change &change;
  const Manifest &manifest;
  const Readers &readers;
  const UserBuild &user;
  const Rules &rules;
  Touched touched;
  Edges seeds;
  std::set<const Edge *> wanted;
  /// They link an object whose source is changed.
  std::set<const Edge *> edited;
  bool reconfigures = false;
};

} // namespace

Touched touchedBy(const Change &change, const Manifest &manifest, const fs::path &checkout,
                  const UserBuild &user, const fs::path &scratch, const Rules &rules) {
  const Readers readers(manifest, checkout, user, scratch);
  return TouchFinder(change, manifest, readers, user, rules).find();
}

bool hasBuilt(const UserBuild &user, const Manifest &manifest, const std::string &target) {
  const Edge *edge = manifest.edgeFor(target);
  if (edge == nullptr || !edge->isPhony())
    return edge == nullptr || !edgeLinksProgram(*edge) || fs::exists(user.build / target);
  return std::ranges::all_of(
      edge->inputs, [&](const std::string &input) { return hasBuilt(user, manifest, input); });
}

} // namespace culprit
