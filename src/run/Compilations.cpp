#include "run/Compilations.h"

namespace culprit {

std::map<std::string, Edge> compilationsOf(const Check &check, const BuildSite &site) {
  const Strings sources = split(check.target, "\n");
  const std::string checkout = site.source / "";
  const Manifest manifest(site.build);
  std::map<std::string, Edge> edges;
  for (const Edge &edge : manifest.edges)
    if (std::string_view input = edge.inputs.empty() ? std::string_view() : edge.inputs[0];
        edge.compiles() && consumePrefix(input, checkout) && isIn(input, sources))
      edges.emplace(input, edge);
  return edges;
}

void needsOfSources(const Check &check, const TestReader & /*read*/, const Rules & /*rules*/,
                    Needs &needs) {
  needs.targets = [check](const TargetExists &, const BuildSite &site, bool) {
    Strings objects;
    for (const auto &[source, edge] : compilationsOf(check, site))
      objects.push_back(edge.outputs.at(0));
    return objects;
  };
}

} // namespace culprit
