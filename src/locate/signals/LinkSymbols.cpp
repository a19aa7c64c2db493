// For a link error: where each symbol is used and defined, and the libraries of both.

#include "locate/signals/Signals.h"

#include "locate/Libraries.h"

#include <fmt/format.h>

namespace culprit {

void mapLinkSymbols(Mapping &mapping) {
  const auto &failure = mapping.subject.failure;
  if (!failure || failure->kind != FailureKind::Link || mapping.index == nullptr)
    return;
  const LinkFacts facts = linkFactsOf(*failure, *mapping.tree, *mapping.index);
  for (const LinkedFile &user : facts.users) {
    mapping.add(user.path, 10, "the linker names it as using the symbol");
    mapping.add(user.library.listFile, 9,
                fmt::format("it lists what {} links against", user.library.name));
  }
  for (const LinkedFile &definer : facts.definers) {
    mapping.add(definer.path, 5, fmt::format("it defines {}", definer.symbol));
    mapping.add(definer.library.listFile, 3,
                fmt::format("it builds {}, which has the definition", definer.library.name));
  }
}

} // namespace culprit
