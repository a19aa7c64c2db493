// Among files that are tied to a test equally, some kinds are far more often the one to change.

#include "locate/signals/Signals.h"

namespace culprit {
namespace {

template <typename Predicate> void favourIf(Mapping &mapping, Predicate holds) {
  for (auto &[path, evidence] : mapping.evidence)
    if (holds(path))
      evidence.push_back({mapping.signal, 1});
}

} // namespace

void favourLarge(Mapping &mapping) {
  // Below about 64 statements, size makes no difference.
  constexpr int smallLevel = 6;
  for (const SourceIndex::Use &use : mapping.index->find(Role::Statement, ""))
    if (const std::string &path = mapping.index->files()[use.file]; mapping.evidence.contains(path))
      mapping.add(path, use.level - smallLevel, "");
}

void favourTables(Mapping &mapping) {
  favourIf(mapping, [](const std::string &path) { return path.ends_with(".td"); });
}

void favourOwnProject(Mapping &mapping) {
  const std::string_view test = mapping.subject.test.path;
  const std::string_view project = test.substr(0, test.find('/'));
  favourIf(mapping, [&](const std::string &path) {
    return isUnder(path, project) && !(mapping.backends.empty() && contains(path, "/lib/Target/"));
  });
}

} // namespace culprit
