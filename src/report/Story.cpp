#include "report/Story.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// For a verdict that proves no commit guilty.
std::string answerWithoutCulprit(const Verdict &verdict) {
  const std::string innocent = verdict.accused ? nameFor(*verdict.accused) + " is not to blame"
                                               : "No commit in the range is to blame";
  const std::string open =
      verdict.accused ? fmt::format("{} is neither blamed nor cleared", nameFor(*verdict.accused))
                      : "Nobody is blamed";
  if (verdict.neverPassed)
    return open + ": the test has never passed here.";
  switch (verdict.status) {
  case Status::Found:
    return fmt::format("{} is the first toolchain that fails.", join(verdict.toolchains, ", "));
  case Status::AlreadyFailing:
    return innocent + ": the failure is older.";
  case Status::Flaky:
    return innocent + ": the test is flaky.";
  case Status::NotReproduced:
    if (!verdict.revertedBy && !verdict.probes.empty() &&
        verdict.probes[0].outcome == Outcome::Untestable)
      return fmt::format("{}: the bad end could not be tested here ({}).", open,
                         verdict.probes[0].reason);
    return verdict.revertedBy ? fmt::format("The failure is gone: {} reverted the guilty commit.",
                                            nameFor(*verdict.revertedBy))
                              : open + ": the failure does not show here.";
  case Status::Ambiguous:
    return open + ": the runs do not single out a commit.";
  case Status::Interrupted:
    return open + ": the search was stopped.";
  }
  return "";
}

bool claimsLess(const Verdict &verdict) {
  return verdict.laterUnchecked || verdict.proof == Proof::Transplant;
}

/// What a proof shows by itself, where a later commit may be needed too.
std::string lesserClaim(const Verdict &verdict) {
  const std::string name = nameFor(verdict.upstream.value_or(*verdict.guiltyCommit()));
  if (verdict.proof == Proof::Transplant)
    return fmt::format("Adding {} to your built commit brings the failure.", name);
  return (verdict.proof ? verdict.proof : verdict.earlierProof) == Proof::Revert
             ? fmt::format("Reverting {} fixes it, but a later commit may share the blame.", name)
             : fmt::format("The failure first shows at {}, but a later commit may share the blame.",
                           name);
}

/// For a fault that is not in what the search has found. Otherwise "".
std::string answerOfOtherFault(const Verdict &verdict) {
  const Cause cause = verdict.diagnosis.value_or(Diagnosis()).cause;
  std::string found = verdict.status == Status::Found ? join(verdict.toolchains, ", ") : "";
  if (const CommitSummary *guilty = verdict.guiltyCommit())
    found = nameFor(verdict.upstream.value_or(*guilty));
  if (cause == Cause::UndefinedBehavior && verdict.isolated)
    return fmt::format("Your program has undefined behaviour: {}.{}",
                       verdict.isolated->undefinedBehavior,
                       found.empty() ? "" : fmt::format(" The failure shows from {} on.", found));
  if (cause != Cause::Exposed)
    return "";
  return fmt::format(
      "{} only exposes an older bug{}.", found.empty() ? "The later compiler" : found,
      verdict.isolated && !verdict.isolated->pass.empty() ? " in " + verdict.isolated->pass : "");
}

/// "" where it is enough to say who is to blame.
std::string specialAnswerOf(const std::optional<Verdict> &only) {
  if (only && only->measure)
    return answerOfNumber(*only);
  if (std::string answer = only ? answerOfOtherFault(*only) : ""; !answer.empty())
    return answer;
  if (!only || only->status != Status::Found || only->commits.empty())
    return "";
  const std::string name = nameFor(only->commits[0]);
  if (only->diagnosis && only->diagnosis->cause == Cause::Fix)
    return name + " is the fix.";
  if (claimsLess(*only))
    return lesserClaim(*only);
  if (only->upstream)
    return fmt::format("{} is to blame, which the merge {} brought in.", nameFor(*only->upstream),
                       name);
  if (only->byResolution)
    return fmt::format("The way in which the merge {} was resolved is to blame.", name);
  return "";
}

/// The commit that reading singles out, or "".
std::string mainSuspectOf(const Finding &finding) {
  constexpr double likely = 0.5;
  return !finding.suspects.empty() && finding.suspects[0].probability >= likely
             ? finding.suspects[0].commit.id
             : "";
}

bool haveOtherSuspects(const Finding &left, const Finding &right) {
  const std::string ours = mainSuspectOf(left);
  const std::string theirs = mainSuspectOf(right);
  return !ours.empty() && !theirs.empty() && ours != theirs;
}

/// What a changed output has in common with others of the same cause. The words of a crash or an
/// error say more than these, and have been compared already.
Strings leadsOf(const Finding &finding) {
  const Failure &failure = finding.failure;
  if (failure.kind != FailureKind::FileCheck || finding.verdict || finding.problem)
    return {};
  const std::string_view hint =
      nameOf(finding.hints.empty() ? Cause::Regression : finding.hints[0].cause);
  // The first file alone may be one that every back end shares.
  constexpr size_t filesCompared = 3;
  std::string files;
  for (size_t index = 0; index < std::min(finding.implementation.size(), filesCompared); ++index)
    files += finding.implementation[index].path + " ";
  Strings leads;
  for (const std::string &lead :
       {mainSuspectOf(finding), files, std::string(dirName(failure.test))})
    if (!lead.empty())
      leads.push_back(fmt::format("{} {}", hint, lead));
  return leads;
}

} // namespace

std::string nameFor(const CommitSummary &commit) {
  if (commit.uncommitted)
    return "Your uncommitted work";
  return shortId(commit.id) +
         (commit.pullRequest != 0 ? fmt::format(" (#{})", commit.pullRequest) : "");
}

Strings Story::otherFailures() const {
  Strings titles;
  for (size_t index = 1; index < problems.size(); ++index)
    addOnce(titles, problems[index]->failure.title());
  append(titles, alike);
  Strings known = titles;
  known.push_back(first().failure.title());
  for (const Finding *problem : problems)
    for (const std::string &path : problem->verdict ? problem->verdict->alsoBreaks : Strings())
      if (std::ranges::none_of(known, [&](const std::string &title) {
            return path.ends_with(title.substr(title.rfind(' ') + 1));
          }))
        addOnce(titles, path);
  return titles;
}

std::vector<Story> storiesOf(const std::vector<Finding> &findings,
                             const std::vector<std::vector<size_t>> &groups) {
  std::vector<Story> stories;
  std::map<std::string, size_t> byCulprit;
  std::map<std::string, size_t> byLead;
  for (const std::vector<size_t> &group : groups) {
    const Story own = {{&findings[group[0]]}};
    const Strings leads = leadsOf(own.first());
    const auto lead = std::ranges::find_if(leads, [&](const std::string &one) {
      return byLead.contains(one) && !haveOtherSuspects(own.first(), stories[byLead[one]].first());
    });
    const bool isLikely = lead != leads.end();
    size_t index = isLikely ? byLead[*lead] : stories.size();
    if (own.guilty() != nullptr)
      index = byCulprit.try_emplace(own.guilty()->id, index).first->second;
    for (const std::string &one : leads)
      byLead.try_emplace(one, index);
    Story &story = index < stories.size() ? stories[index] : stories.emplace_back();
    if (!isLikely)
      story.problems.push_back(&own.first());
    for (size_t other = isLikely ? 0 : 1; other < group.size(); ++other)
      (isLikely ? story.likely : story.alike).push_back(findings[group[other]].failure.title());
  }
  return stories;
}

std::string answerOf(const std::vector<Story> &stories) {
  if (std::string answer = stories.size() == 1 ? specialAnswerOf(stories[0].first().verdict) : "";
      !answer.empty())
    return answer;
  Strings guilty;
  Strings others;
  Strings claims;
  std::string accused;
  for (const Story &story : stories) {
    const auto &verdict = story.first().verdict;
    if (verdict && verdict->accused)
      accused = nameFor(*verdict->accused);
    if (story.guilty() != nullptr && claimsLess(*verdict))
      claims.push_back(lesserClaim(*verdict));
    else if (story.guilty() != nullptr)
      guilty.push_back(nameFor(*story.guilty()));
    else if (verdict)
      addOnce(others, answerWithoutCulprit(*verdict));
  }
  if (!claims.empty() && guilty.empty())
    return join(claims, " ");
  if (guilty.empty())
    return others.size() > 1 ? "Nobody is blamed, for the reasons below." : join(others, "");
  const std::string verb = guilty.size() == 1 ? "is" : "are";
  const bool allDecided = std::ranges::all_of(stories, [](const Story &story) {
    return story.first().verdict && isAnswer(story.first().verdict->status);
  });
  if (!accused.empty() && !isIn(accused, guilty) && allDecided && claims.empty())
    return fmt::format("{} is not to blame; {} {}.", accused, join(guilty, " and "), verb);
  return fmt::format("{} {} to blame{}.", join(guilty, " and "), verb,
                     guilty.size() < stories.size() ? " for some of the failures" : "");
}

} // namespace culprit
