#include "bisect/Bearing.h"

#include "sys/Interrupt.h"

namespace culprit {

Bearing::Bearing(const RangeTrials &trials, const Rules &rules, std::string commit,
                 std::shared_ptr<const BuildGraph> graph, Trace trace)
    : graph(std::move(graph)), trace(std::move(trace)), trials(trials), rules(rules),
      tree{trials.repository, std::move(commit)} {}

bool Bearing::mayMatter(const FileChange &change) const {
  const std::string &path = change.path;
  const bool isRead = !isSourceFile(path) || !change.isEdit() || graph->reads(path) ||
                      !graph->affectedBy(path).empty();
  return isRead && trace.mayBeChangedBy(tree.repository, {change});
}

/// No trace shows a table, so it counts unless it is named for a back end that the test leaves
/// idle.
bool Bearing::usesTable(const std::string &path) const {
  const LitTest &test = trials.test;
  const std::vector<const Backend *> named = test.backends(rules);
  const bool runsBackend = !trace.isIdle("MCSubtargetInfo");
  bool isOfBackend = false;
  for (const Backend &backend : rules.backends) {
    if (!contains(path, backend.name))
      continue;
    isOfBackend = true;
    Strings prefixes = backend.arches;
    prefixes.push_back(toLower(backend.name));
    if ((runsBackend && (named.empty() || isIn(&backend, named))) ||
        std::ranges::any_of(prefixes,
                            [&](auto &one) { return contains(test.text, "@llvm." + one + "."); }))
      return true;
  }
  return !isOfBackend;
}

bool Bearing::reaches(const FileChange &change) const {
  const std::string &path = change.path;
  if (!mayMatter(change) || trace.functionsRun() == 0)
    return mayMatter(change);
  if (extension(path) != ".cpp" && extension(path) != ".h")
    return isSourceFile(path) && usesTable(path);
  return trace.isReachedBy(tree.repository, change, [&](std::string_view name) {
    return std::ranges::any_of(graph->sourcesAffectedBy(path), [&](const std::string &source) {
      checkInterrupt();
      return trace.ranMentionOf(name, tree.read(source).value_or(""));
    });
  });
}

} // namespace culprit
