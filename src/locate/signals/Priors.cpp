// Among files that are tied to a test equally, some kinds are far more often the one to change.

#include "locate/signals/Signals.h"

#include <cmath>

namespace culprit {

void favourLarge(Mapping &mapping) {
  // Below about 64 statements, size makes no difference.
  constexpr int smallLevel = 6;
  for (const SourceIndex::Use &use : mapping.index->find(Role::Statement, ""))
    if (const std::string &path = mapping.index->files()[use.file]; mapping.evidence.contains(path))
      mapping.add(path, use.level - smallLevel, "");
}

/// A header or a list of names shares many words with a test, and decides little.
void doubtDeclarations(Mapping &mapping) {
  for (auto &[path, evidence] : mapping.evidence)
    if ((path.ends_with(".h") || path.ends_with(".def")) && !mapping.isNamed(path))
      evidence.push_back({mapping.signal, path.ends_with(".h") ? -1.0 : -2.0});
}

void favourOtherFailures(Mapping &mapping) {
  constexpr double slight = 0.01;
  constexpr double worthSaying = 0.2;
  const std::vector<Chances> &others = mapping.subject.otherFailures;
  Chances mean;
  for (const Chances &other : others)
    for (const auto &[path, chance] : other)
      mean[path] += chance / static_cast<double>(others.size());
  for (const auto &[path, chance] : mean)
    if (mapping.evidence.contains(path))
      mapping.add(path, std::log1p(chance / slight),
                  chance > worthSaying && mapping.isNear(path)
                      ? "the log's other failures point to it"
                      : "");
}

void favourOwnProject(Mapping &mapping) {
  const std::string_view test = mapping.subject.test.path;
  const std::string_view project = test.substr(0, test.find('/'));
  for (auto &[path, evidence] : mapping.evidence)
    if (isUnder(path, project) && !(mapping.backends.empty() && contains(path, "/lib/Target/")))
      evidence.push_back({mapping.signal, 1});
}

} // namespace culprit
