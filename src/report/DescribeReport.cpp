#include "report/Document.h"

#include "text/Display.h"
#include "text/ShellWords.h"

#include <fmt/core.h>

namespace culprit {
namespace {

using Items = std::vector<Document::Item>;

constexpr size_t longestLine = 240;

Document::Item literally(const std::string &text) { return {shorten(text, longestLine)}; }

Items itemsOf(const std::vector<ImplementationFile> &files, size_t most) {
  Items items;
  for (size_t index = 0; index < std::min(files.size(), most); ++index)
    items.push_back({files[index].path, files[index].why});
  return items;
}

void describeOrigin(const Origin &origin, Document::Section &section) {
  section.addLiteral("Builder", origin.builder, origin.worker.empty() ? "" : "on " + origin.worker);
  section.addLiteral("Step", origin.step);
  section.addLink("Build", origin.url);
  if (origin.pullRequest != 0)
    section.addProse("Pull request", {fmt::format("#{}", origin.pullRequest)});
  if (!origin.good.empty() && !origin.bad.empty())
    section.addLiteral("Range",
                       shortId(origin.good) + ".." +
                           shortId(origin.firstBad.empty() ? origin.bad : origin.firstBad));
  const BotConfiguration &bot = origin.configuration;
  section.addLiteral("Bot's settings", shellJoin(bot.kept));
  section.addLiteral("Not replayed", join(bot.dropped, " "));
  section.addProse("Unlike this host", {join(bot.unmatched, "; ")});
}

void describeFailure(const Failure &failure, bool brief, Document::Section &section) {
  if (!failure.file.empty())
    section.addLiteral("At", failure.line > 0 ? fmt::format("{}:{}", failure.file, failure.line)
                                              : failure.file);
  section.addLiteral("Error", shorten(failure.message, 2 * longestLine));
  section.addLiteral("Expected", shorten(failure.expected, longestLine));
  section.addLiteral("Actual", shorten(failure.actual, longestLine));
  section.add("Symbols", firstOf(failure.symbols, 8, literally));
  section.addLiteral("Pass", failure.pass);
  section.addLiteral("Case", failure.unitTest);
  section.add("Stack", firstOf(failure.frames, 4, [](const Frame &frame) {
                return Document::Item{
                    shorten(frame.function, 120),
                    frame.file.empty() ? "" : fmt::format("{}:{}", frame.file, frame.line)};
              }));
  if (failure.runLine > 0 && !brief)
    section.addLiteral(fmt::format("RUN line {}", failure.runLine),
                       shorten(withoutFolders(failure.command), longestLine));
  section.addProse("Premerge says", {failure.note});
}

void describeReading(const Finding &finding, Document::Section &section) {
  section.add("Implementation", itemsOf(finding.implementation, 5));
  section.addProse("Maintainers", {join(finding.maintainers, ", ")});
  section.addLiteral("CHECK lines by", finding.generatedBy);
  section.add("Suspects", firstOf(finding.suspects, 5, [](const Suspect &suspect) {
                return Document::Item{shortId(suspect.commit.id),
                                      fmt::format("{:.0f}% {}: {}", 100 * suspect.probability,
                                                  suspect.commit.subject, suspect.why)};
              }));
  if (finding.verdict && finding.verdict->diagnosis)
    return;
  section.add("Hints, unverified", firstOf(finding.hints, 3, [](const Hint &hint) {
                return Document::Item{std::string(nameOf(hint.cause)),
                                      fmt::format("{}. To confirm: {}.", hint.why, hint.confirm)};
              }));
  section.addCode("Reproduce", finding.reproduce, "sh");
  section.addProse("Plan", finding.plan);
}

Document::Section describeHeading(const Report &report, size_t problems) {
  if (report.sweep)
    return describeSweep(report, *report.sweep);
  std::string title = countOf(report.findings.size(), report.ofProblems ? "problem" : "failure");
  if (problems < report.findings.size())
    title += ", " + countOf(problems, "problem");
  Document::Section section = {report.findings.empty() ? "No failures" : title};
  describeOrigin(report.origin, section);
  return section;
}

std::string gistOf(const Finding &finding) {
  const auto &verdict = finding.verdict;
  if (verdict && verdict->status == Status::Found && !verdict->commits.empty()) {
    const Document::Item culprit = itemOf(verdict->commits[0]);
    return fmt::format("Caused by {} {}", culprit.literal, culprit.prose);
  }
  return finding.problem ? summaryOf(*finding.problem) : "";
}

} // namespace

Document::Section describeFinding(const Finding &finding, const Strings &sameCause) {
  Document::Section section = {.title = fmt::format("{}: {}", nameOf(finding.failure.kind),
                                                    shorten(finding.failure.title(), longestLine)),
                               .gist = gistOf(finding)};
  const auto &verdict = finding.verdict;
  describeFailure(finding.failure, verdict.has_value(), section);
  section.add("Same cause", firstOf(sameCause, 10, literally));
  if (finding.problem)
    describeProblem(*finding.problem, section);
  if (verdict)
    describeVerdict(*verdict, section);
  // Once a commit is proved guilty, guesses are only noise; but a nightly page is all there is.
  if (!verdict || verdict->status == Status::NotReproduced ||
      verdict->status == Status::Interrupted || finding.problem)
    describeReading(finding, section);
  return section;
}

Document describe(const Report &report) {
  const size_t mostGroups = report.sweep ? 500 : 50;
  const auto groups = report.groups();
  Document document = {{describeHeading(report, groups.size())}};
  Strings notices = report.notices;
  if (groups.size() > mostGroups)
    notices.push_back(
        fmt::format("Only the first {} problems are shown; --format json has all.", mostGroups));
  document.sections[0].addProse("Notes", notices);
  for (size_t index = 0; index < std::min(groups.size(), mostGroups); ++index) {
    Strings sameCause;
    for (size_t other = 1; other < groups[index].size(); ++other)
      sameCause.push_back(report.findings[groups[index][other]].failure.title());
    document.sections.push_back(describeFinding(report.findings[groups[index][0]], sameCause));
  }
  if (const auto &sweep = report.sweep) {
    for (size_t index = 0; index < std::min(sweep->fixed.size(), mostGroups); ++index)
      document.sections.push_back(describeFinding(sweep->fixed[index]));
    document.grid = sweep->builders;
  }
  return document;
}

Document describe(const std::vector<TestMapping> &mappings) {
  Document document;
  for (const TestMapping &mapping : mappings) {
    Document::Section &section = document.sections.emplace_back(Document::Section{mapping.test});
    section.add("Implementation", itemsOf(mapping.implementation, SIZE_MAX));
    if (mapping.implementation.empty())
      section.addProse("Implementation", {"nothing in the test leads to a source file"});
    section.addProse("Maintainers", {join(mapping.maintainers, ", ")});
  }
  return document;
}

} // namespace culprit
