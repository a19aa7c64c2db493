// The components of rules/components.toml, which include the hooks that a triple selects.

#include "locate/signals/Signals.h"

#include <fmt/core.h>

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

} // namespace

void mapComponents(Mapping &mapping) {
  const Subject &subject = mapping.subject;
  std::string text = subject.test.path;
  for (const RunCommand &command : subject.test.commands)
    if (toLower(command.program) != "filecheck")
      text += fmt::format("\n{} {}", command.program, join(command.arguments, " "));
  if (subject.failure)
    text += fmt::format("\n{}\n {}", subject.failure->expected, subject.failure->pass);

  for (const Component &component : mapping.rules.components) {
    const Backend *only = mapping.rules.backendNamed(component.target);
    const bool applies = only == nullptr || mapping.backends.empty()
                             ? only == nullptr || contains(toLower(text), toLower(only->name))
                             : isIn(only, mapping.backends);
    if (!applies || !component.when.matches(text))
      continue;
    double weight = component.weight;
    for (const std::string &pattern : component.files) {
      Strings paths;
      for (const Backend *backend : mapping.backends)
        addOnce(paths, replaceAll(pattern, "{target}", backend->name));
      if (!contains(pattern, "{target}"))
        paths = {pattern};
      if (mapping.tree != nullptr)
        std::erase_if(paths, [&](const std::string &path) { return !mapping.tree->has(path); });
      if (paths.empty() && mapping.index != nullptr && !contains(pattern, "{target}"))
        paths = successorsOf(pattern, *mapping.index);
      mapping.share(paths, weight, "it is part of " + component.name);
      // Back ends name their files differently, so those are alternatives. Any other missing
      // file makes the next one no more central.
      weight *= paths.empty() && contains(pattern, "{target}") ? 1 : 0.7;
    }
  }
}

} // namespace culprit
