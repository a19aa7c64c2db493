#include "check/NewLinks.h"

namespace culprit {

std::optional<std::pair<LinkedFile, LinkedFile>>
newUnlinkedUse(const std::string &source, const Tree &before, const Tree &after,
               const SourceIndex &index, LocalExecutor &executor) {
  // By the name of the library that defines the symbol.
  const auto unlinkedAt = [&](const std::string &commit) {
    std::map<std::string, std::pair<LinkedFile, LinkedFile>> uses;
    const RunResult result = executor
                                 .run({{.source = {commit},
                                        .check = {&symbolsCheck, source},
                                        .capture = Capture::Output}},
                                      {})
                                 .front();
    for (const std::string &symbol :
         split(result.kind == RunResult::Kind::Passed ? result.output : "", "\n")) {
      Failure failure = {.kind = FailureKind::Link};
      failure.file = source;
      failure.symbols = {symbol};
      // A bare name, such as one of the C library's, may be defined anywhere.
      if (const auto use = contains(symbol, "::") && !symbol.starts_with("std::")
                               ? linkFactsOf(failure, after, index).missingDependency
                               : std::nullopt)
        uses.emplace(use->second.library.name, *use);
    }
    return uses;
  };
  auto uses = unlinkedAt(after.commit);
  // Reading misses some ways to link, so what was linked well enough before is no finding.
  if (!uses.empty() && before.has(source))
    for (const auto &[library, use] : unlinkedAt(before.commit))
      uses.erase(library);
  for (const auto &[library, use] : uses)
    if (library.starts_with("LLVM") && use.first.library.name.starts_with("LLVM") &&
        std::ranges::none_of(use.first.library.words, [](const std::string &word) {
          return contains(toLower(word), "components}");
        }))
      return use;
  return std::nullopt;
}

} // namespace culprit
