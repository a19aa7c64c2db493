// The tools that the RUN lines call, and the back end that their triple selects.

#include "locate/signals/Signals.h"

#include <fmt/format.h>

namespace culprit {
namespace {

void addAllBelow(Mapping &mapping, const std::string &place, double weight,
                 const std::string &why) {
  if (isSourceFile(place)) {
    if (mapping.tree == nullptr || mapping.tree->has(place))
      mapping.add(place, 2 * weight, why);
    return;
  }
  if (mapping.index == nullptr)
    return;
  const Strings &files = mapping.index->files();
  const auto first = std::ranges::lower_bound(files, place + "/");
  const auto last =
      std::find_if(first, files.end(), [&](auto &path) { return !isUnder(path, place); });
  for (auto path = first; path != last; ++path)
    if (!mapping.isForOtherBackend(*path))
      mapping.add(*path, path->ends_with(".h") ? weight / 2 : weight,
                  last - first <= smallFolder ? why : "");
}

} // namespace

void mapTools(Mapping &mapping) {
  const std::string_view test = mapping.subject.test.path;
  const std::string_view project = test.substr(0, test.find('/'));
  Strings seen;
  for (const RunCommand &command : mapping.subject.test.commands) {
    const Tool *tool = mapping.rules.toolFor(command.program);
    if (isIn(command.program, seen) || (tool != nullptr && tool->helper))
      continue;
    seen.push_back(command.program);
    const std::string why = fmt::format("it is part of {}, which the test runs", command.program);
    for (const std::string &place : tool != nullptr ? tool->sources : Strings())
      addAllBelow(mapping, place, isUnder(place, project) ? 1.2 : 0.3, why);
    // The drivers of opt and llc do next to nothing themselves.
    const bool tested = contains(test, "/" + command.program + "/");
    for (const std::string_view top : {project, std::string_view()})
      addAllBelow(mapping, joinPath(top, "tools/" + command.program), tested ? 2 : 0.4,
                  tested ? why : "");
  }
}

void mapBackend(Mapping &mapping) {
  const std::string &test = mapping.subject.test.path;
  for (const Backend *backend : mapping.backends) {
    const bool inItsFolder = isUnder(test, "llvm") && contains(test, "/" + backend->name + "/");
    addAllBelow(mapping, "llvm/lib/Target/" + backend->name,
                (inItsFolder ? 0.9 : 0.1) + (mapping.runsBackend() ? 0.6 : 0), "");
  }
}

} // namespace culprit
