// For a good end that fails: the commits just before it at little cost, or with --extend at any.

#include "bisect/Stages.h"

#include "locate/Suspects.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The commit so many first parents back, or the oldest that the clone has.
std::string ancestorOf(const Repository &repository, const std::string &commit, size_t steps) {
  return split(repository.git({"rev-list", "--first-parent",
                               fmt::format("--max-count={}", steps + 1), commit}),
               "\n")
      .back();
}

StageResult onlyNote(const std::string &note) {
  return {nullptr, [note](Verdict &verdict) { addOnce(verdict.notes, note); }};
}

/// The bot has passed the test since, so the commit that added it is not why it fails now.
StageResult neverPassed(const Searched &search) {
  return {nullptr, [adding = search.trials.range[search.position()].id](Verdict &verdict) {
            verdict.neverPassed = true;
            verdict.notes.push_back(fmt::format(
                "The test fails here back to {}, which adds it. If it has passed elsewhere, this "
                "machine or this configuration lacks something that it needs.",
                shortId(adding)));
          }};
}

/// A commit with which the bot has passed is not why it fails now, whatever it does here. Otherwise
/// this is "".
std::string clearedByBot(const Case &at, const Searched &search) {
  const std::string &goodEnd = at.request.range.good().id;
  const size_t passed = search.trials.range.positionOf(goodEnd).value();
  const SearchResult &result = search.conclusion.result;
  if (!at.options().botPassedGoodEnd || result.status != Status::Found || result.failureRate > 0 ||
      search.position() > passed ||
      std::ranges::any_of(at.experiment.storedRuns(search.trials.at(passed)), &RunResult::expected))
    return "";
  return fmt::format(
      "Here the failure begins at {}. But the bot passed with that commit, at {}, so its "
      "machine, its configuration or its build folder has changed.",
      shortId(search.trials.range[search.position()].id), shortId(goodEnd));
}

StageResult searchJustBefore(const Case &at) {
  constexpr size_t lookBack = 32;
  const Request &request = at.request;
  const std::string &goodEnd = request.range.good().id;
  const std::string start = ancestorOf(request.repository, goodEnd, lookBack);
  if (start == goodEnd)
    return {};
  // It ends at the same bad end, where reverts are cheap and where the patch has to apply.
  const CommitRange range(request.repository, start, request.range.bad().id);
  const size_t newest = range.positionOf(goodEnd).value();
  announce(fmt::format("The good end fails too, so the {} before it are searched.",
                       countOf(newest, "commit")));
  const std::string advice =
      request.origin.premerge ? "" : "To search further back for a good end, pass --extend.";
  std::shared_ptr<const Searched> search;
  try {
    search = at.search(at.trialsOf(range), {.first = {{newest}}, .mostSeconds = at.spareSeconds()});
  } catch (const OverBudget &) {
    return onlyNote(std::string(
        trim("The likeliest commits just before the range were tried too, and none was shown "
             "to be guilty. " +
             advice)));
  }
  if (search->conclusion.neverPassed)
    return neverPassed(*search);
  if (search->conclusion.result.status != Status::Found || search->position() > newest)
    return onlyNote(advice);
  if (const std::string cleared = clearedByBot(at, *search); !cleared.empty())
    return onlyNote(cleared);
  // What the range's own verdict says stays, and the earlier commit joins it.
  return {search, [search, &at](Verdict &verdict) {
            const Verdict earlier = verdictOf(*search, at);
            verdict.earlier = earlier.commits.at(0);
            verdict.earlierProof = earlier.proof;
            verdict.also = earlier.also;
            verdict.laterUnchecked = earlier.laterUnchecked;
            verdict.revertedBy = earlier.revertedBy;
            verdict.afterwards = earlier.afterwards;
            append(verdict.notes, earlier.notes);
            verdict.control.insert(verdict.control.end(), earlier.control.begin(),
                                   earlier.control.end());
          }};
}

StageResult extendBackwards(const Case &at) {
  const Request &request = at.request;
  std::string failing = request.range.good().id;
  std::string reached = failing;
  for (size_t step = std::max<size_t>(request.range.size(), 4);; step *= 2) {
    if (std::exchange(reached, ancestorOf(request.repository, reached, step)) == reached)
      return onlyNote(
          fmt::format("No good end was found back to {}, where this clone's history starts.",
                      shortId(reached)));
    // It ends at the same bad end, where the patch has to apply.
    RangeTrials older = at.trialsOf({request.repository, reached, request.range.bad().id});
    const Outcome outcome = at.experiment.observeSteadily(older.at(0));
    announce(fmt::format("extending: {} is {}", shortId(reached), nameOf(outcome)));
    if (outcome == Outcome::Bad)
      failing = reached;
    if (outcome != Outcome::Good && outcome != Outcome::Absent)
      continue;
    const size_t oldestFailing = older.range.positionOf(failing).value();
    const auto search = at.search(std::move(older), {.first = {{oldestFailing}}});
    if (search->conclusion.neverPassed)
      return neverPassed(*search);
    if (const std::string cleared = clearedByBot(at, *search); !cleared.empty())
      return onlyNote(cleared);
    return {search, [search, reached, &at](Verdict &verdict) {
              verdict = verdictOf(*search, at);
              verdict.notes.push_back(
                  fmt::format("The given good end fails too, so the range was extended back to {}.",
                              shortId(reached)));
            }};
  }
}

bool goodEndFails(const Case &at) {
  return at.ended(Status::AlreadyFailing) && at.options().looksOutsideRange;
}

} // namespace

constexpr Stage extendStage = {
    [](const Case &at) { return goodEndFails(at) && at.options().extend; }, extendBackwards};

// After a search that was misled, the machine is the likelier cause.
constexpr Stage beforeRangeStage = {[](const Case &at) {
                                      return goodEndFails(at) && !at.options().extend &&
                                             at.latest->conclusion.notes.empty();
                                    },
                                    searchJustBefore};

} // namespace culprit
