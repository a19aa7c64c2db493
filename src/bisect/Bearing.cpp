#include "bisect/Bearing.h"

#include "locate/Tables.h"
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

bool Bearing::reaches(const FileChange &change) const {
  const std::string &path = change.path;
  if (!mayMatter(change) || trace.functionsRun() == 0)
    return mayMatter(change);
  if (extension(path) != ".cpp" && extension(path) != ".h")
    return isSourceFile(path) &&
           usesTable(trials.test, trace, rules, path, editsOnlyPatterns(tree.repository, change));
  return trace.isReachedBy(tree.repository, change, [&](std::string_view name) {
    return std::ranges::any_of(graph->sourcesAffectedBy(path), [&](const std::string &source) {
      checkInterrupt();
      return trace.ranMentionOf(name, tree.read(source).value_or(""));
    });
  });
}

} // namespace culprit
