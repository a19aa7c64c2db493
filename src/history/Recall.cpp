#include "history/Recall.h"

#include "culprit/support/Error.h"
#include "git/CommitRange.h"
#include "history/Review.h"
#include "log/Paths.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// `stored` is lit's name, or a build output.
bool isSameTest(const std::string &stored, const std::string &given) {
  const auto pathOf = [](const std::string &name) {
    return "/" + (contains(name, " :: ") ? name.substr(name.find(" :: ") + 4) : name);
  };
  if (contains(given, " :: "))
    return stored == given;
  return pathOf(stored).ends_with(pathOf(given)) || pathOf(given).ends_with(pathOf(stored)) ||
         stored == testNameFromJUnit(given);
}

Finding findingOf(const Context &context, const StoredProblem &stored) {
  Finding finding = {
      .failure = stored.failure, .verdict = stored.verdict, .problem = stored.standing};
  applyMark(stored.mark, finding);
  bringUpToDate(context, finding);
  if (finding.verdict)
    finding.verdict->notes.emplace_back("This verdict comes from the nightly history.");
  return finding;
}

/// The same failure may have had another culprit at another time.
bool isCauseOf(const Finding &known, const Origin &origin, const Context &context) {
  const Problem &problem = known.problem.value();
  const std::string &guilty = known.verdict.value().commits.at(0).id;
  const auto has = [&](const std::string &revision, const std::string &commit) {
    const auto id = context.repository && !revision.empty() && !commit.empty()
                        ? context.repository->tryResolve(revision)
                        : std::nullopt;
    return id ? std::optional(isAncestor(*context.repository, commit, *id)) : std::nullopt;
  };
  if (!origin.head.empty() || has(origin.bad, guilty) == false ||
      problem.state == ProblemState::Vanished)
    return false;
  return problem.state != ProblemState::Fixed || has(origin.bad, problem.fixed) == false;
}

} // namespace

void recall(const Context &context, const std::string &database, Report &report) {
  try {
    const fs::path file = locateHistory(context, database);
    if (!fs::exists(file)) {
      if (!database.empty())
        addOnce(report.notices,
                fmt::format("There is no history at {}; 'culprit nightly' writes it.", database));
      return;
    }
    History history(file);
    for (Finding &finding : report.findings) {
      const Id id = history.problemOf(finding.failure.signature);
      const StoredProblem stored = history.problem(id);
      if (stored.standing.bots.empty())
        continue;
      Finding known = findingOf(context, stored);
      finding.problem = known.problem;
      if (!database.empty() && !finding.verdict && known.verdict &&
          known.verdict->status == Status::Found && isCauseOf(known, report.origin, context))
        finding.verdict = std::move(known.verdict);
    }
  } catch (const Error &error) {
    addOnce(report.notices, fmt::format("The history was not used: {}.", error.what()));
  }
}

fs::path requireHistory(const Context &context, const std::string &database) {
  fs::path file = locateHistory(context, database);
  if (!fs::exists(file))
    throw Error(fmt::format("there is no history at {}; run 'culprit nightly' first, or pass --db",
                            file.string()));
  return file;
}

Report historyOf(const Context &context, const std::string &database, const Strings &tests) {
  constexpr size_t mostProblems = 50;
  History history(requireHistory(context, database));
  Report report = {.ofProblems = true};
  for (std::string given : tests) {
    if (const std::string name = testNameOf(normalPath(given), context.rules); !name.empty())
      given = name;
    auto found = history.problemsOfTests(given);
    std::erase_if(found, [&](const auto &entry) { return !isSameTest(entry.second, given); });
    if (found.empty())
      report.notices.push_back(fmt::format("No swept build has failed {}.", given));
    if (found.size() > mostProblems) {
      report.notices.push_back(fmt::format("{} has had {}; these are the last {}.", given,
                                           countOf(found.size(), "problem"), mostProblems));
      found.resize(mostProblems);
    }
    for (const auto &[id, name] : found) {
      StoredProblem stored = history.problem(id);
      if (!stored.failure.test.empty())
        stored.failure.test = name;
      report.findings.push_back(findingOf(context, stored));
    }
  }
  return report;
}

} // namespace culprit
