#include "explain/Causes.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Puts `word` into the list that starts at `start`, in its alphabetical place and laid out as its
/// neighbour is.
void insertIntoList(std::string &text, size_t start, const std::string &word) {
  static const Regex item(R"(^(\s+)(?:#.*\s+)*([^\s()#]+))");
  static const Regex keyword("^[A-Z]+_[A-Z_]+$|^DEPENDS$");
  std::string space = " ";
  for (Match match;
       (match = item.search(std::string_view(text).substr(start))) && !keyword.matches(match[2]);
       start += match[0].size()) {
    space = match[1].substr(std::min(match[1].rfind('\n'), match[1].size() - 1));
    const bool isScope = isIn(match[2], Strings{"PUBLIC", "PRIVATE"}) || match[2].starts_with('$');
    if (!isScope && toLower(match[2]) > toLower(word))
      break;
  }
  text.insert(start, space + word);
}

/// The list file's text, in which `user` links `definer` too.
std::string withLink(std::string text, const Library &user, const Library &definer) {
  const bool isComponent = definer.name.starts_with("LLVM");
  const std::string name = Regex::quote(user.name) + "|" + Regex::quote(user.component());
  const Strings lists = {fmt::format(R"(\(\s*(?:{})\s[^)]*?\b{}\b)", name,
                                     isComponent ? "LINK_COMPONENTS" : "LINK_LIBS"),
                         isComponent ? R"(\bset\(\s*LLVM_LINK_COMPONENTS\b)"
                                     : fmt::format(R"(target_link_libraries\(\s*(?:{})\b)", name)};
  for (const std::string &list : lists) {
    if (const Match match = Regex(list).search(text)) {
      insertIntoList(text, match[0].data() + match[0].size() - text.data(), definer.component());
      return text;
    }
  }
  if (const Match match =
          Regex(fmt::format(R"((\badd_\w+\(\s*(?:{})\s[^)]*?)\s*\))", name)).search(text);
      match && contains(match[0].substr(0, match[0].find('(')), "library"))
    return text.insert(match[1].data() + match[1].size() - text.data(),
                       fmt::format("\n\n  {}\n  {}", isComponent ? "LINK_COMPONENTS" : "LINK_LIBS",
                                   definer.component()));
  return text + fmt::format("\ntarget_link_libraries({} PRIVATE {})\n", user.name, definer.name);
}

Remedy addLink(const Blame &blame, const Library &user, const Library &definer) {
  auto file = contentAt(blame.repository(), blame.trials.range.bad().id, user.listFile);
  if (!file)
    return {{}, fmt::format("The bad end no longer has {}.", user.listFile)};
  file->text = withLink(file->text, user, definer);
  return prove(blame, blame.badEnd(), {.files = {{user.listFile, file}}},
               definer.component() + " among the link components");
}

} // namespace

std::pair<Diagnosis, Remedy> reasonAboutLink(const LinkedFile &user, const LinkedFile &definer,
                                             const Tree &tree, const SourceIndex &index) {
  Diagnosis diagnosis = {
      Cause::MissingLinkDependency,
      fmt::format("{} in {} uses {}, which {} defines, and does not link that library.",
                  baseName(user.path), user.library.name, definer.symbol, definer.library.name),
      fmt::format("Add {} to the link components in {}.", definer.library.component(),
                  user.library.listFile)};
  if (const Strings cycle = chainOfLinks(definer.library, user.library, tree, index);
      !cycle.empty()) {
    diagnosis.fix = fmt::format("Move the code that uses {} out of {}, or do without it.",
                                definer.symbol, user.library.name);
    return {diagnosis,
            {{},
             fmt::format("Linking {} would make a cycle: {} -> {}.", definer.library.name,
                         user.library.name, join(cycle, " -> "))}};
  }
  FileContent file = contentAt(tree.repository, tree.commit, user.library.listFile).value();
  file.text = withLink(file.text, user.library, definer.library);
  return {diagnosis, {{{user.library.listFile, file}}}};
}

std::optional<SettledCause> checkMissingLinkDependency(const Blame &blame) {
  const Failure &failure = blame.failure();
  if (failure.kind != FailureKind::Link)
    return std::nullopt;
  const Tree tree = {blame.repository(), blame.failing.source.commit};
  Strings involved = split(failure.target, "/");
  for (const FileChange &change : blame.trials.range.changes(blame.position))
    involved.push_back(change.path);
  const SourceIndex index(tree, sourceRootsFor(tree, blame.rules, involved),
                          blame.options.indexCache);
  const auto missing = linkFactsOf(failure, tree, index).missingDependency;
  if (!missing)
    return std::nullopt;
  const auto [diagnosis, reasoned] = reasonAboutLink(missing->first, missing->second, tree, index);
  if (reasoned.files.empty())
    return SettledCause{diagnosis, [none = reasoned] { return none; }};
  return SettledCause{diagnosis, [&blame, missing] {
                        return addLink(blame, missing->first.library, missing->second.library);
                      }};
}

} // namespace culprit
