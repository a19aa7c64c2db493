// The components of rules/components.toml, which include the hooks that a triple selects.

#include "locate/signals/Signals.h"

#include <fmt/format.h>
#include <fnmatch.h>

namespace culprit {
namespace {

/// Where a rule's file has gone: to another folder, or to a file that kept its pass or its class.
Strings successorsOf(const std::string &path, const SourceIndex &index) {
  Strings found;
  std::ranges::copy_if(index.files(), std::back_inserter(found),
                       [&](const std::string &file) { return baseName(file) == baseName(path); });
  const std::string pass = join(wordsOfName(stem(path)), "-");
  for (const auto &[role, name] : {std::pair(Role::DebugType, pass), std::pair(Role::Pass, pass),
                                   std::pair(Role::Class, std::string(stem(path)))}) {
    if (found.empty())
      found = index.filesWith(role, name);
    std::erase_if(found,
                  [&](const std::string &file) { return extension(file) != extension(path); });
  }
  return found;
}

/// With wildcards filled in. Without a tree, any plain path is taken to exist.
Strings existing(const Strings &patterns, const Mapping &mapping) {
  Strings paths;
  for (const std::string &pattern : patterns) {
    if (!contains(pattern, "*") && (mapping.tree == nullptr || mapping.tree->has(pattern)))
      paths.push_back(pattern);
    else if (contains(pattern, "*") && mapping.index != nullptr)
      std::ranges::copy_if(mapping.index->files(), std::back_inserter(paths), [&](auto &path) {
        return path.starts_with(std::string_view(pattern).substr(0, pattern.find('*'))) &&
               fnmatch(pattern.c_str(), path.c_str(), 0) == 0;
      });
  }
  return paths;
}

Strings filesFor(const std::string &pattern, const Mapping &mapping) {
  if (contains(pattern, "{target}")) {
    Strings patterns;
    for (const Backend *backend : mapping.backends)
      addOnce(patterns, replaceAll(pattern, "{target}", backend->name));
    return existing(patterns, mapping);
  }
  const Strings paths = existing({pattern}, mapping);
  return paths.empty() && mapping.index != nullptr ? successorsOf(pattern, *mapping.index) : paths;
}

} // namespace

bool componentMayMean(const std::string &pattern, const std::string &path) {
  return fnmatch(replaceAll(pattern, "{target}", "*").c_str(), path.c_str(), 0) == 0;
}

std::string textForComponents(const Subject &subject) {
  std::string text = subject.test.path;
  for (const RunCommand &command : subject.test.commands)
    if (toLower(command.program) != "filecheck")
      text += fmt::format("\n{} {}", command.program, join(command.arguments, " "));
  if (const auto &failure = subject.failure) {
    text += fmt::format("\n{}\n {}\n {}", failure->expected, failure->pass,
                        failure->kind == FailureKind::Crash ? failure->message : "");
    if (const std::string_view change = changeIn(*failure); !change.empty())
      text += fmt::format("\n (another {})", change);
  }
  return text + "\n " + subject.test.generatedBy;
}

void mapComponents(Mapping &mapping) {
  const std::string text = textForComponents(mapping.subject) + "\n" + mapping.input;
  for (const Component &component : mapping.rules.components) {
    const Backend *only = mapping.rules.backendNamed(component.target);
    const bool applies = only == nullptr || mapping.backends.empty()
                             ? only == nullptr || contains(toLower(text), toLower(only->name))
                             : isIn(only, mapping.backends);
    // The lightest only tip the balance among files that the tree gives reasons for.
    constexpr double lightest = 2;
    if (!applies || (mapping.tree == nullptr && component.weight <= lightest) ||
        !component.when.matches(text))
      continue;
    double weight = component.weight;
    for (const std::string &pattern : component.files) {
      const Strings paths = filesFor(pattern, mapping);
      mapping.share(paths, weight, "it is part of " + component.name);
      // Back ends name their files differently, so those are alternatives. Any other missing
      // file makes the next one no more central.
      weight *= paths.empty() && contains(pattern, "{target}") ? 1 : 0.7;
    }
  }
}

} // namespace culprit
