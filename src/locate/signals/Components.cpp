// The components of rules/components.toml, which include the hooks that a triple selects.

#include "locate/signals/Signals.h"

#include <fmt/core.h>

namespace culprit {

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
      mapping.share(paths, weight, "it is part of " + component.name);
      weight *= paths.empty() ? 1 : 0.7;
    }
  }
}

} // namespace culprit
