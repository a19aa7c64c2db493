// The search of the range that was asked for.

#include "bisect/Stages.h"

#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

StageResult searchRange(const Case &at) {
  const CommitRange &range = at.request.range;
  Lessons &lessons = at.lessons;
  lessons.searchesLeft = at.job.isAlike ? lessons.searchesLeft - 1 : at.options().mostProblems;
  lessons.hasBuiltBadEnd = true;
  RangeTrials trials = at.trialsOf(range);
  if (const std::string refusal = at.experiment.termsFor(trials.at(range.size())).refusal;
      !refusal.empty())
    throw Error(fmt::format("the bad end cannot be tried, because {}; bisect it locally", refusal));
  announce(
      fmt::format("bisecting {} over {}", at.job.failure.title(), countOf(range.size(), "commit")));
  BisectionOptions how;
  if (!lessons.proven.empty()) {
    const auto [passing, failing] = lessons.proven.back().sides(range.size());
    how.first = {passing, failing};
  }
  const auto search = at.search(std::move(trials), how);
  const SearchResult &result = search->conclusion.result;
  if (result.status == Status::Found && result.proof != Proof::Replay)
    lessons.proven.push_back(result);
  if (result.status == Status::AlreadyFailing && !at.job.check.command.empty())
    refuseMistypedCommand(at.job.check, at.experiment.question.failure);
  return answeredBy(search, at);
}

} // namespace

constexpr Stage rangeStage = {
    [](const Case &at) { return !at.latest && (!at.job.isAlike || at.lessons.searchesLeft > 0); },
    searchRange};

} // namespace culprit
