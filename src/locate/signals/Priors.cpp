// Among files that are tied to a test equally, some kinds are far more often the one to change.

#include "locate/signals/Signals.h"

namespace culprit {

void favourLarge(Mapping &mapping) {
  // Below about 64 statements, size makes no difference.
  constexpr int smallLevel = 6;
  for (const SourceIndex::Use &use : mapping.index->find(Role::Statement, ""))
    if (const std::string &path = mapping.index->files()[use.file]; mapping.evidence.contains(path))
      mapping.add(path, use.level - smallLevel, "");
}

void favourOwnProject(Mapping &mapping) {
  const std::string_view test = mapping.subject.test.path;
  const std::string_view project = test.substr(0, test.find('/'));
  for (auto &[path, evidence] : mapping.evidence)
    if (isUnder(path, project) && !(mapping.backends.empty() && contains(path, "/lib/Target/")))
      evidence.push_back({mapping.signal, 1});
}

} // namespace culprit
