#include "check/Reasoned.h"

#include "check/NewLinks.h"
#include "check/Risks.h"
#include "explain/Causes.h"
#include "locate/Hints.h"
#include "locate/Suspects.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

Finding reasonedFinding(Failure failure, size_t position,
                        const std::pair<Diagnosis, Remedy> &reasoning, const Change &change,
                        const Context &context) {
  Verdict verdict = {
      .status = Status::Found, .commits = {summarise(change.range[position])}, .reasoned = true};
  verdict.diagnosis = reasoning.first;
  savePatch(reasoning.second, change.merged(), change.range[position].id, context.resultsFolder(),
            verdict);
  failure.signature.add("test", failure.title());
  return {.failure = std::move(failure), .verdict = std::move(verdict)};
}

std::vector<const Backend *> certainlyUnguarded(const std::string &path, const Tree &tree,
                                                const Change &change, const Rules &rules) {
  const LitTest test = LitTest::parse(path, path.empty() ? "" : tree.read(path).value_or(""));
  std::vector<const Backend *> backends;
  for (const auto &[backend, isCertain] : newlyUnguarded(test, change.before(), tree, rules))
    if (isCertain)
      backends.push_back(backend);
  return backends;
}

/// Only a commit that changes the file can have made it use another symbol.
size_t firstUnlinkedPosition(const std::string &source, const SourceIndex &index,
                             ChangeTrials &trials) {
  const Change &change = trials.change;
  size_t first = 0;
  for (size_t position = change.range.size(); position > 0; --position) {
    if (!change.range.touches(position, source))
      continue;
    if (first != 0 && newUnlinkedUses({source}, position, index, trials).empty())
      break;
    first = position;
  }
  return first;
}

} // namespace

std::optional<Finding> findMissingRequires(const LitTest &test, const Change &change,
                                           const Context &context) {
  const Tree merged = change.merged();
  Strings names;
  Strings features;
  for (const Backend *backend : certainlyUnguarded(test.path, merged, change, context.rules)) {
    addOnce(names, backend->name);
    addOnce(features, featureOf(*backend));
  }
  if (names.empty())
    return std::nullopt;
  const Strings paths = change.range.namesOf(test.path);
  size_t first = change.range.size();
  while (first > 1 &&
         !certainlyUnguarded(paths[first - 1], change.at(first - 1), change, context.rules).empty())
    --first;
  const std::string directive = "REQUIRES: " + join(features, ", ");
  const Diagnosis diagnosis = {
      Cause::MissingRequires,
      fmt::format("A RUN line generates code for {}, which many bots do not build.",
                  join(names, " and ")),
      fmt::format("Add '{}' to {}.", directive, test.path)};
  return reasonedFinding({.test = test.path}, first,
                         {diagnosis, Remedy{withDirective(test, merged, directive)}}, change,
                         context);
}

std::vector<Finding> findMissingLinks(const Strings &compiled, ChangeTrials &trials) {
  const Change &change = trials.change;
  const Context &context = trials.context;
  Strings sources = compiled;
  std::erase_if(sources, [&](const std::string &path) {
    return !path.starts_with("llvm/lib/") || !path.ends_with(".cpp") ||
           std::ranges::count(change.files, path, &FileChange::path) == 0;
  });
  if (sources.empty())
    return {};
  const Tree merged = change.merged();
  const SourceIndex index(merged, sourceRootsFor(merged, context.rules, sources),
                          context.indexCache());
  std::vector<Finding> findings;
  announce("checking the libraries used by " + countOf(sources.size(), "file"));
  for (const auto &[user, definer] : newUnlinkedUses(sources, change.range.size(), index, trials)) {
    const std::string &source = user.path;
    auto reasoning = reasonAboutLink(user, definer, merged, index);
    reasoning.first.why += " Bots that build shared libraries will fail to link it.";
    Failure failure = {.kind = FailureKind::Link};
    failure.target = user.library.name;
    failure.file = source;
    failure.symbols = {definer.symbol};
    findings.push_back(reasonedFinding(std::move(failure),
                                       firstUnlinkedPosition(source, index, trials), reasoning,
                                       change, context));
  }
  return findings;
}

} // namespace culprit
