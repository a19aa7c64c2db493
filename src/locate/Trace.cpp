#include "locate/Trace.h"

#include "git/Patch.h"
#include "locate/Tree.h"

#include <llvm/Demangle/Demangle.h>

#include <array>
#include <map>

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

/// The changed lines that hold code, by number, before the change and after it.
std::array<std::map<int, std::string>, 2> changedLines(const std::string &before,
                                                       const std::string &after) {
  static const Regex header(R"(^@@ -(\d+)\S* \+(\d+))");
  static const Regex space(R"([ \t]+)");
  const auto bare = [](auto &text) { return space.replaceAll(withoutComments(text), " "); };
  std::array<std::map<int, std::string>, 2> lines;
  for (const Hunk &hunk : patchBetween(bare(before), bare(after), 0)) {
    const Match match = header.search(hunk.header);
    std::array next = {match.number(1), match.number(2)};
    for (const std::string &line : hunk.lines) {
      const size_t side = line[0] == '+' ? 1 : 0;
      if (const std::string_view code = trim(std::string_view(line).substr(1)); !code.empty())
        lines.at(side).emplace(next.at(side), code);
      ++next.at(side);
    }
  }
  return lines;
}

bool hasWord(std::string_view text, std::string_view word) {
  return contains(text, word) && Regex("\\b" + Regex::quote(word) + "\\b").matches(text);
}

std::string textOf(const Repository &repository, const TreeEntry &entry) {
  return entry.id.empty() || !repository.has(entry.id) ? "" : repository.blob(entry.id);
}

} // namespace

/// What a change does to one definition, or to one line outside them all.
struct Trace::Touch {
  bool adds = false;
  /// The changed lines.
  std::string code;
  std::optional<Definition> definition;
  double reach = 0;
  /// Its first line is changed too.
  bool changesHead = false;

  bool isInclude() const {
    static const Regex include(R"(^# ?include\b)");
    return include.matches(code);
  }

  /// The macro that it defines, or "".
  std::string_view macro() const {
    static const Regex define(R"(^# ?define (\w+))");
    return define.search(code)[1];
  }
};

Trace::Trace(std::string_view listing) {
  llvm::ItaniumPartialDemangler demangler;
  for (const std::string_view line : splitLines(listing)) {
    const bool wasRun = line.starts_with('+');
    const std::string name = nameOf(line.substr(1), demangler);
    functions[name] |= wasRun;
    if (const size_t colons = name.find("::"); colons != std::string::npos)
      scopes[name.substr(0, colons)] |= wasRun;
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

bool Trace::isIdle(std::string_view name) const {
  const auto scope = scopes.find(std::string(name.substr(0, name.find("::"))));
  return scope != scopes.end() && !scope->second;
}

bool Trace::ranMentionOf(std::string_view name, std::string_view text) const {
  const std::vector<Definition> definitions = outlineOf(hasWord(text, name) ? text : "");
  const std::vector<double> reach = reachOf(definitions, /*isHeader=*/false);
  for (size_t at = 0; at < definitions.size(); ++at)
    if (reach[at] > 0 && definitions[at].mentions.contains(name))
      return true;
  return false;
}

std::vector<Trace::Touch> Trace::touchesOf(const std::string &before, const std::string &after,
                                           bool isHeader) const {
  const auto lines = changedLines(before, after);
  std::vector<Touch> touches;
  for (size_t side = 0; side < 2; ++side) {
    const auto &changed = lines.at(side);
    const auto definitions = outlineOf(changed.empty() ? "" : std::array{before, after}[side]);
    const std::vector<double> reach = reachOf(definitions, isHeader);
    auto previous = definitions.end();
    for (const auto &[line, code] : changed) {
      const auto around = std::ranges::lower_bound(definitions, line, {}, &Definition::lastLine);
      if (around == definitions.end() || around->firstLine > line)
        touches.push_back({side == 1, code});
      else if (std::exchange(previous, around) == around)
        touches.back().code += "\n" + code;
      else
        touches.push_back({side == 1, code, *around, reach[around - definitions.begin()],
                           line == around->firstLine});
    }
  }
  return touches;
}

double Trace::reachOf(const std::string &before, const std::string &after, bool isHeader) const {
  double most = -1;
  for (const Touch &touch : touchesOf(before, after, isHeader))
    most = touch.isInclude() ? most : std::max(most, touch.reach);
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

bool Trace::mayBeChangedBy(const std::string &before, const std::string &after, bool isHeader,
                           const NameTest &isNamedOnce) const {
  return std::ranges::any_of(touchesOf(before, after, isHeader), [&](const Touch &touch) {
    const auto &definition = touch.definition;
    // A macro before an #include may be meant for a system's header, or a generated one.
    if (const std::string_view macro = touch.macro();
        !definition && touch.adds && !macro.empty() && isNamedOnce)
      return hasWord(before, macro) || hasWord(after.substr(after.find(macro)), "include") ||
             !isNamedOnce(macro);
    // What uses a new name has changed too, and is judged by itself. An override needs no new use.
    if (!definition || (touch.adds && hasWord(touch.code, "override") && !isIdle(definition->name)))
      return true;
    const bool isNew = touch.adds && !hasWord(before, definition->baseName());
    const bool staysIdle = ran > 0 && (isNew ? touch.reach <= 0 : touch.reach < 0);
    return definition->isFunction ? !staysIdle : !isNew;
  });
}

bool Trace::isReachedBy(const Repository &repository, const FileChange &change,
                        const NameTest &isUsed) const {
  return isReachedBy(textOf(repository, change.before), textOf(repository, change.after),
                     extension(change.path) == ".h" ? isUsed : nullptr);
}

bool Trace::isReachedBy(const std::string &before, const std::string &after,
                        const NameTest &isUsed) const {
  const bool isHeader = isUsed != nullptr;
  return std::ranges::any_of(touchesOf(before, after, isHeader), [&](const Touch &touch) {
    if (!touch.definition)
      return isHeader ? !touch.macro().empty() && !touch.adds && isUsed(touch.macro())
                      : !touch.isInclude() && !functionsRunIn(before).empty();
    const Definition &definition = *touch.definition;
    if (touch.adds && hasWord(touch.code, "override"))
      return !isIdle(definition.name);
    // Where it replaces something, the lines that go speak for it.
    if (touch.adds && (touch.changesHead || (isHeader && !definition.isFunction)))
      return !isHeader && !definition.isFunction && touch.reach > 0;
    if (touch.reach > 0)
      return true;
    if (!isHeader)
      return !definition.isFunction && !functionsRunIn(before).empty();
    const bool hasSymbol = definition.isFunction && functions.contains(definition.name);
    return !hasSymbol && !isIdle(definition.name) && isUsed(definition.baseName());
  });
}

bool Trace::mayBeChangedBy(const Repository &repository, const std::vector<FileChange> &changes,
                           const NameTest &isNamedOnce) const {
  return std::ranges::any_of(changes, [&](const FileChange &change) {
    const std::string_view ending = extension(change.path);
    if (isDocumentation(change.path) || isPlainTest(change.path))
      return false;
    // A new header may hide another, and TableGen has run before the test does.
    return contains(change.path, "TableGen/") ||
           (ending != ".cpp" && (ending != ".h" || !change.isEdit())) ||
           mayBeChangedBy(textOf(repository, change.before), textOf(repository, change.after),
                          ending == ".h", isNamedOnce);
  });
}

} // namespace culprit
