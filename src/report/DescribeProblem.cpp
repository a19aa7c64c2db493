#include "report/Story.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::string rangeOf(const std::string &older, const std::string &newer) {
  return older.empty() || newer.empty() ? shortId(newer) : shortId(older) + ".." + shortId(newer);
}

void addRange(const char *label, const std::string &older, const std::string &newer,
              Document::Section &section) {
  if (!newer.empty())
    section.add(label, {{rangeOf(older, newer), "", "",
                         older.empty() ? "commit/" + newer
                                       : fmt::format("compare/{}...{}", older, newer)}});
}

Document::Item itemOf(const BotHit &hit) {
  std::string prose = countOf(hit.builds, "build");
  if (!hit.bad.empty())
    prose += " from " + shortId(hit.bad);
  const auto when = [](const std::string &revision) {
    return revision.empty() ? "then" : "at " + shortId(revision);
  };
  if (!hit.disabled.empty())
    prose += fmt::format(", and {} {}", when(hit.disabledAt), hit.disabled);
  else if (!hit.vanished.empty())
    prose += fmt::format(", and {} it stopped failing, but {}", when(hit.vanishedAt), hit.vanished);
  else if (!hit.open)
    prose += hit.fixed.empty() ? ", since gone" : ", gone at " + shortId(hit.fixed);
  if (hit.url.empty() && !hit.log.empty())
    prose += ", in " + hit.log;
  return {hit.builder, prose, hit.url, "", hit.log};
}

} // namespace

std::string summaryOf(const Problem &problem) {
  const auto onMain = std::ranges::count_if(
      problem.bots, [](const BotHit &hit) { return hit.open && !hit.premerge; });
  const std::string since = formatTime(problem.firstSeen);
  if (problem.state == ProblemState::Flaky)
    return fmt::format("this is a known flake, which fails about {:.0f}% of the time",
                       100 * problem.failureRate);
  if (problem.state == ProblemState::Infrastructure)
    return fmt::format("the machine failed on {}, first on {}; no commit is to blame",
                       countOf(problem.openBots(), "bot"), since);
  if (problem.state == ProblemState::Disabled)
    return fmt::format("it was last seen on {}, but no run shows that its test passes again",
                       formatTime(problem.lastSeen));
  if (problem.state == ProblemState::Vanished)
    return fmt::format("it was last seen on {}, but nothing shows whether its test has passed "
                       "since, or was left out",
                       formatTime(problem.lastSeen));
  if (problem.state == ProblemState::Fixed)
    return fmt::format("it was last seen on {}, and has been fixed since",
                       formatTime(problem.lastSeen));
  if (onMain == 0)
    return fmt::format("it has been seen only in premerge, first on {}", since);
  return fmt::format("this already fails on main, on {}; first seen {}", countOf(onMain, "bot"),
                     since);
}

void describeProblem(const Problem &problem, Document::Section &section) {
  section.state = nameOf(problem.state);
  section.addLiteral("History", section.state, summaryOf(problem));
  const Mark &mark = problem.mark;
  if (isSafeLink(mark.acknowledged))
    section.addLink("Acknowledged", mark.acknowledged);
  else
    section.addProse("Acknowledged", {mark.acknowledged});
  section.addProse("Muted", {mark.mutedUntil == 0 ? "" : "until " + formatTime(mark.mutedUntil)});
  if (mark.overruled && !mark.culprit)
    section.addProse("Overruled", {"An owner of the bots says that no commit is to blame."});
  section.add("Bots", firstOf(problem.bots, 12, [](const BotHit &hit) { return itemOf(hit); }));
  section.addProse("Only the red bots have", {join(problem.shared, ", ")});
  addRange("The bots turned red in", problem.good, problem.bad, section);
  addRange("Fixed in", problem.lastBad, problem.fixed, section);
  if (problem.testCount > 1)
    section.add(countOf(problem.testCount, "test"),
                firstOf(problem.tests, problem.tests.size(),
                        [](const std::string &test) { return Document::Item{test}; }));
  section.addLink("Comment", problem.commentUrl);
}

Document::Section describeSweep(const Report &report, const Sweep &sweep) {
  std::map<ProblemState, size_t> counts;
  for (const Finding &finding : report.findings)
    if (finding.problem)
      ++counts[finding.problem->state];
  if (!sweep.fixed.empty())
    counts[ProblemState::Fixed] = sweep.fixed.size();
  Strings parts;
  for (const auto &[state, count] : counts)
    parts.push_back(fmt::format("{} {}", count, nameOf(state)));
  Document::Section section = {"Nightly triage: " +
                               (parts.empty() ? "no problems" : join(parts, ", "))};
  section.addProse(
      "Swept", {fmt::format("{} of {}, {}", countOf(sweep.buildsRead, "new build"),
                            countOf(sweep.builders.size(), "builder"), formatTime(sweep.time))});
  section.add("Left out", firstOf(sweep.leftOut, 30, [](const std::string &reason) {
                return Document::Item{"", reason};
              }));
  return section;
}

Document describeForPullRequest(const std::vector<Finding> &findings) {
  Document document = {
      {{"culprit traced " + countOf(findings.size(), "bot failure") + " to this pull request"}}};
  for (const Finding &finding : findings) {
    const Finding bare = {.failure = finding.failure, .verdict = finding.verdict};
    Document::Section section = describeStory({{&bare}});
    section.tier = Document::Tier::Answer;
    // Nothing here changes from night to night, or the comment would be edited each time.
    const Problem problem = finding.problem.value_or(Problem());
    section.add("Bots", firstOf(problem.bots, 12, [](const BotHit &hit) {
                  return Document::Item{hit.builder, "", hit.url};
                }));
    section.addLiteral("Fixed in", rangeOf(problem.lastBad, problem.fixed));
    document.sections.push_back(std::move(section));
  }
  return document;
}

} // namespace culprit
