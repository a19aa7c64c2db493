#include "check/NewLinks.h"

#include "sys/Interrupt.h"

namespace culprit {
namespace {

/// By the file that uses them, and then by the name of their library.
using Definers = std::map<std::string, std::map<std::string, LinkedFile>>;

/// Files need much the same symbols, so each is looked up once.
class SymbolOwners {
public:
  SymbolOwners(Tree tree, const SourceIndex &index) : tree(std::move(tree)), index(index) {}

  /// Takes the output of symbolsCheck.
  Definers definersIn(const std::string &listing) {
    Definers found;
    for (const std::string &line : split(listing, "\n")) {
      const size_t tab = line.find('\t');
      if (const auto &definer = definerOf(line.substr(tab + 1)))
        found[line.substr(0, tab)].emplace(definer->library.name, *definer);
    }
    return found;
  }

private:
  const std::optional<LinkedFile> &definerOf(const std::string &symbol) {
    const auto [found, isNew] = known.try_emplace(symbol);
    // A bare name, such as one of the C library's, may be defined anywhere.
    if (isNew && contains(symbol, "::") && !symbol.starts_with("std::")) {
      checkInterrupt();
      Failure failure = {.kind = FailureKind::Link};
      failure.symbols = {symbol};
      const std::vector<LinkedFile> all = linkFactsOf(failure, tree, index).definers;
      if (all.size() == 1 && all[0].library.name.starts_with("LLVM"))
        found->second = all[0];
    }
    return found->second;
  }

  Tree tree;
  const SourceIndex &index;
  std::map<std::string, std::optional<LinkedFile>> known;
};

/// Empty unless it is one of LLVM's, and reading shows all that it links.
std::optional<Library> plainLibraryOf(const std::string &source, const Tree &tree,
                                      const SourceIndex &index) {
  const std::vector<LinkedFile> users =
      linkFactsOf({.kind = FailureKind::Link, .file = source}, tree, index).users;
  if (users.empty() || !users[0].library.name.starts_with("LLVM") ||
      std::ranges::any_of(users[0].library.words, [](const std::string &word) {
        return contains(toLower(word), "components}");
      }))
    return std::nullopt;
  return users[0].library;
}

} // namespace

std::vector<UnlinkedUse> newUnlinkedUses(const Strings &sources, size_t position,
                                         const SourceIndex &index, ChangeTrials &trials) {
  const Change &change = trials.change;
  const auto listSymbols = [&](size_t at, const Strings &files) {
    Trial trial = trials.at(at, {.kind = &symbolsCheck, .target = join(files, "\n")});
    trial.capture = Capture::Output;
    return files.empty() ? RunResult{RunResult::Kind::Passed} : trials.run(trial);
  };
  const RunResult now = listSymbols(position, sources);
  if (now.kind != RunResult::Kind::Passed)
    return {};
  SymbolOwners owners(change.at(position), index);
  std::vector<UnlinkedUse> uses;
  std::map<std::string, std::string> formerNames;
  Strings onBase;
  for (const auto &[source, definers] : owners.definersIn(now.output)) {
    const auto library = plainLibraryOf(source, change.at(position), index);
    if (!library)
      continue;
    for (const auto &[name, definer] : definers)
      if (!library->links(definer.library))
        uses.emplace_back(LinkedFile{source, *library}, definer);
    if (uses.empty() || uses.back().first.path != source)
      continue;
    // A file that comes from another library brings none of that one's links.
    const std::string former = change.range.namesOf(source).at(0);
    if (plainLibraryOf(former, change.before(), index).value_or(Library()).name == library->name)
      onBase.push_back(formerNames[source] = former);
  }
  // Reading misses some ways to link, so what was linked well enough before is no finding.
  const RunResult before = listSymbols(0, onBase);
  const bool isKnown = before.kind == RunResult::Kind::Passed;
  Definers old = owners.definersIn(isKnown ? before.output : "");
  std::set<std::string> reported;
  std::erase_if(uses, [&](const UnlinkedUse &use) {
    const auto former = formerNames.find(use.first.path);
    return (former != formerNames.end() &&
            (!isKnown || old[former->second].contains(use.second.library.name))) ||
           !reported.insert(use.first.path).second;
  });
  return uses;
}

} // namespace culprit
