// The features and the processor that a test selects, followed through the back end's tables.

#include "locate/signals/Signals.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The argument after `name` in each TableGen record whose class has the word `kind`.
Strings argumentsAfter(Mapping &mapping, std::string_view kind, const std::string &name) {
  const Regex record(fmt::format(R"({}\w*<\s*"{}",\s*"?(\w+))", kind, Regex::quote(name)));
  Strings arguments;
  for (const SourceIndex::Use &use : mapping.usesOf(Role::Literal, name)) {
    const std::string &path = mapping.index->files()[use.file];
    // The tables of instructions are long, and have neither kind of record.
    if (!path.ends_with(".td") || !contains(path, "lib/Target/") || contains(path, "Instr"))
      continue;
    const std::string text = mapping.tree->read(path).value_or("");
    addOnce(arguments, record.search(text)[1]);
  }
  return arguments;
}

} // namespace

void mapFeatures(Mapping &mapping) {
  std::vector<Lead> leads;
  for (const auto &[name, weight] : mapping.names.at(Place::Feature))
    for (const std::string &field : argumentsAfter(mapping, "Feature", name))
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
    for (const std::string &model : argumentsAfter(mapping, "Proc", processor))
      leads.push_back({Role::Mention, model, 1, processor});
  followLeads(mapping, leads, 7, "it is the scheduling model of {}",
              [](std::string_view path) { return contains(baseName(path), "Sched"); });
}

} // namespace culprit
