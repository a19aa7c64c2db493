#include "locate/Trace.h"

#include "git/Patch.h"
#include "locate/Tree.h"

#include <llvm/Demangle/Demangle.h>

namespace culprit {
namespace {

/// For what has no symbol, and is named by something that ran.
constexpr double probably = 0.8;

/// The name's last part, without template arguments or an ABI tag.
std::string lastPartOf(std::string_view name) {
  std::string part;
  int depth = 0;
  for (const char character : name) {
    depth += character == '<' || character == '[' ? 1 : 0;
    if (depth == 0 && character == ':')
      part.clear();
    else if (depth == 0)
      part += character;
    depth -= character == '>' || character == ']' ? 1 : 0;
  }
  return part;
}

std::string owned(char *text) {
  const std::unique_ptr<char, decltype(&std::free)> holder(text, std::free);
  return text != nullptr ? text : "";
}

std::string nameOf(std::string_view symbol, llvm::ItaniumPartialDemangler &demangler) {
  // The optimiser adds endings such as .cold and .isra.0.
  std::string plain(symbol.substr(0, symbol.find('.')));
  if (!plain.starts_with("_Z") || demangler.partialDemangle(plain.c_str()))
    return plain;
  const std::string scope =
      lastPartOf(replaceAll(owned(demangler.getFunctionDeclContextName(nullptr, nullptr)),
                            "::(anonymous namespace)", ""));
  const std::string name = owned(demangler.getFunctionBaseName(nullptr, nullptr));
  return scope.empty() || scope.starts_with('(') ? name : scope + "::" + name;
}

/// The numbers of the changed lines that hold code, before the change and after it.
std::array<std::vector<int>, 2> changedLines(const std::string &before, const std::string &after,
                                             bool countsIncludes = false) {
  static const Regex header(R"(^@@ -(\d+)\S* \+(\d+))");
  static const Regex space(R"([ \t]+)");
  static const Regex harmless(R"(^. ?(?:# ?include\b|$))");
  const auto bare = [](auto &text) { return space.replaceAll(withoutComments(text), " "); };
  std::array<std::vector<int>, 2> lines;
  for (const Hunk &hunk : patchBetween(bare(before), bare(after), 0)) {
    const Match match = header.search(hunk.header);
    std::array next = {match.number(1), match.number(2)};
    for (const std::string &line : hunk.lines) {
      const size_t side = line[0] == '+' ? 1 : 0;
      if (!harmless.matches(line) || (countsIncludes && contains(line, "#")))
        lines.at(side).push_back(next.at(side));
      ++next.at(side);
    }
  }
  return lines;
}

std::string textOf(const Repository &repository, const TreeEntry &entry) {
  return entry.id.empty() || !repository.has(entry.id) ? "" : repository.blob(entry.id);
}

} // namespace

Trace::Trace(std::string_view listing) {
  llvm::ItaniumPartialDemangler demangler;
  for (const std::string_view line : splitLines(listing)) {
    const bool wasRun = line.starts_with('+');
    functions[nameOf(line.substr(1), demangler)] |= wasRun;
    ran += wasRun ? 1 : 0;
  }
}

std::vector<double> Trace::reachOf(const std::vector<Definition> &definitions,
                                   bool isHeader) const {
  std::vector<double> reach;
  std::vector<size_t> reached;
  std::vector<size_t> unseen;
  for (const Definition &definition : definitions) {
    const auto known = definition.isFunction ? functions.find(definition.name) : functions.end();
    const bool wasRun = known != functions.end() && known->second;
    if (wasRun || known == functions.end())
      (wasRun ? reached : unseen).push_back(reach.size());
    // What a header defines may have been inlined anywhere.
    const double otherwise = isHeader ? 0 : -1;
    reach.push_back(wasRun ? 1 : otherwise);
  }
  while (!reached.empty()) {
    const Definition &user = definitions[reached.back()];
    reached.pop_back();
    std::erase_if(unseen, [&](size_t at) {
      if (!user.mentions.contains(definitions[at].baseName()))
        return false;
      reach[at] = probably;
      reached.push_back(at);
      return true;
    });
  }
  return reach;
}

Strings Trace::functionsRunIn(std::string_view text) const {
  const std::vector<Definition> definitions = outlineOf(text);
  const std::vector<double> reach = reachOf(definitions, /*isHeader=*/false);
  Strings names;
  for (size_t at = 0; at < definitions.size(); ++at)
    if (definitions[at].isFunction && reach[at] > 0)
      addOnce(names, definitions[at].name);
  return names;
}

double Trace::reachOf(const std::string &before, const std::string &after, bool isHeader) const {
  const auto lines = changedLines(before, after);
  double most = -1;
  for (size_t side = 0; side < 2; ++side) {
    const auto definitions =
        outlineOf(lines.at(side).empty() ? "" : std::array{before, after}[side]);
    const std::vector<double> reach = reachOf(definitions, isHeader);
    for (const int line : lines.at(side)) {
      const auto around = std::ranges::lower_bound(definitions, line, {}, &Definition::lastLine);
      const bool isInside = around != definitions.end() && around->firstLine <= line;
      most = std::max(most, isInside ? reach[around - definitions.begin()] : 0);
    }
  }
  return most;
}

double Trace::reachOf(const Repository &repository, const std::vector<FileChange> &changes) const {
  double most = -1;
  for (const FileChange &change : changes) {
    const std::string_view ending = extension(change.path);
    if (most == 1 || isDocumentation(change.path) || isPlainTest(change.path) ||
        contains(change.path, "unittests/"))
      continue;
    const bool isHeader = ending == ".h";
    most = std::max(most, (isHeader || ending == ".cpp") && !isInTestFolder(change.path)
                              ? reachOf(textOf(repository, change.before),
                                        textOf(repository, change.after), isHeader)
                              : 0);
  }
  return most;
}

bool Trace::mayBeChangedBy(const std::string &before, const std::string &after,
                           bool isHeader) const {
  const auto lines = changedLines(before, after, /*countsIncludes=*/true);
  for (size_t side = 0; side < 2; ++side) {
    const auto definitions =
        outlineOf(lines.at(side).empty() ? "" : std::array{before, after}[side]);
    const std::vector<double> reach = reachOf(definitions, isHeader);
    for (const int line : lines.at(side)) {
      const auto around = std::ranges::lower_bound(definitions, line, {}, &Definition::lastLine);
      if (around == definitions.end() || around->firstLine > line)
        return true;
      const double reached = reach[around - definitions.begin()];
      // What uses a new name has changed too, and is judged by itself.
      const bool isNew =
          side == 1 && !Regex("\\b" + Regex::quote(around->baseName()) + "\\b").matches(before);
      const bool isIdle = ran > 0 && (isNew ? reached <= 0 : reached < 0);
      if (around->isFunction ? !isIdle : !isNew)
        return true;
    }
  }
  return false;
}

bool Trace::mayBeChangedBy(const Repository &repository,
                           const std::vector<FileChange> &changes) const {
  return std::ranges::any_of(changes, [&](const FileChange &change) {
    const std::string_view ending = extension(change.path);
    if (isDocumentation(change.path) || isPlainTest(change.path))
      return false;
    // A new header may hide another.
    return (ending != ".cpp" && (ending != ".h" || !change.isEdit())) ||
           mayBeChangedBy(textOf(repository, change.before), textOf(repository, change.after),
                          ending == ".h");
  });
}

} // namespace culprit
