// The features and the processor that a test selects, followed through the back end's tables.

#include "locate/signals/Signals.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// What `pattern` captures in the TableGen records that have `name` in place of its {}.
Strings capturedFor(Mapping &mapping, std::string_view pattern, const std::string &name) {
  const Regex record(fmt::format(fmt::runtime(pattern), Regex::quote(name)));
  Strings captured;
  for (const SourceIndex::Use &use : mapping.usesOf(Role::Literal, name)) {
    const std::string &path = mapping.index->files()[use.file];
    // The tables of instructions are long, and have neither kind of record.
    if (!path.ends_with(".td") || !contains(path, "lib/Target/") || contains(path, "Instr"))
      continue;
    const std::string text = mapping.tree->read(path).value_or("");
    addOnce(captured, record.search(text).firstGroup());
  }
  return captured;
}

} // namespace

void mapFeatures(Mapping &mapping) {
  std::vector<Lead> leads;
  for (const auto &[name, weight] : mapping.names.at(Place::Feature))
    for (const std::string &field :
         capturedFor(mapping, R"re(Feature\w*<\s*"{}",\s*"?(\w+))re", name))
      // The subtarget's field, its getter and TableGen's predicate differ only in case or by "has".
      for (const char *prefix : {"", "has"})
        leads.push_back({Role::Mention, prefix + field, weight, fmt::format("'{}'", name)});
  followLeads(mapping, leads, 7, "it depends on the feature {}, which the test sets");
}

void mapSchedulingModel(Mapping &mapping) {
  static const Regex aboutScheduling("llvm-mca|sched");
  if (!aboutScheduling.matches(textForComponents(mapping.subject)))
    return;
  Strings processors;
  for (const RunCommand &command : mapping.subject.test.commands)
    for (const std::string &processor : optionValues(command, "mcpu"))
      addOnce(processors, processor);
  std::vector<Lead> leads;
  for (const std::string &processor : processors)
    // A class such as HaswellProc supplies HaswellModel itself.
    for (const std::string &model :
         capturedFor(mapping, R"re(Proc\w*<\s*"{0}",\s*(\w+)|(\w+)Proc<"{0}">)re", processor))
      for (const char *suffix : {"", "Model"})
        leads.push_back({Role::Mention, model + suffix, 1, processor});
  followLeads(mapping, leads, 7, "it is the scheduling model of {}",
              [](std::string_view path) { return contains(baseName(path), "Sched"); });
}

} // namespace culprit
