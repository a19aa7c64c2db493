#include "report/Story.h"
#include "text/Display.h"

#include <fmt/format.h>

#include <array>

namespace culprit {
namespace {

std::string whyNobody(const Verdict &verdict) {
  const double percent = 100 * verdict.failureRate;
  // The first sentence has said it, with the numbers.
  if (verdict.measure)
    return "";
  if (verdict.neverPassed)
    return "the test has not passed at any commit here, so nobody is blamed";
  switch (verdict.status) {
  case Status::Found:
    return verdict.failureRate > 0
               ? fmt::format("from this commit on, about {:.0f}% of runs fail", percent)
               : "";
  case Status::Ambiguous:
    return "the runs could not narrow the failure down to one commit, so nobody is blamed";
  case Status::Flaky:
    return fmt::format(
        "about {:.0f}% of runs fail at both ends of the range, so no commit in it is to blame",
        percent);
  case Status::AlreadyFailing:
    return "the good revision fails in the same way, so no commit in the range is to blame";
  case Status::NotReproduced:
    return "the bad revision does not show this failure here, so nobody is blamed";
  case Status::Interrupted:
    return "run the same command again to go on from where this one stopped";
  }
  return "";
}

std::string firstLinesOf(const std::string &text, size_t most) {
  const auto lines = splitLines(text);
  if (lines.size() <= most)
    return text;
  return fmt::format("{}({} more lines)\n", text.substr(0, lines[most].data() - text.data()),
                     lines.size() - most);
}

void describeCommits(const Verdict &verdict, Document::Section &section) {
  constexpr size_t mostListed = 30;
  const auto items = [](const std::vector<CommitSummary> &commits) {
    return firstOf(commits, mostListed, [](auto &commit) { return itemOf(commit); });
  };
  const bool found = verdict.status == Status::Found;
  if (const std::string why = whyNobody(verdict); !why.empty())
    section.addLiteral("Verdict", std::string(nameOf(verdict.status)), why);
  auto blamed = items(verdict.earlier ? std::vector{*verdict.earlier} : verdict.commits);
  for (const std::string &toolchain : verdict.toolchains)
    blamed.push_back({toolchain});
  const bool isFix = verdict.diagnosis && verdict.diagnosis->cause == Cause::Fix;
  const Cause cause = verdict.diagnosis.value_or(Diagnosis()).cause;
  const char *blame =
      cause == Cause::Exposed || cause == Cause::UndefinedBehavior ? "Exposed by" : "Culprit";
  const char *role = isFix ? "Fixed by" : blame;
  section.add(found || verdict.earlier ? role : "Candidates", blamed);
  if (!section.fields.empty())
    section.fields.back().important = true;
  if (verdict.upstream)
    section.add("Upstream commit", {itemOf(*verdict.upstream)});
  section.add(isFix ? "Also needed" : "Also guilty",
              items(verdict.measure ? std::vector<CommitSummary>() : verdict.also));
  if (verdict.revertedBy)
    section.add("Reverted by", {itemOf(*verdict.revertedBy)});
}

void describeHunks(const Verdict &verdict, Document::Section &section) {
  constexpr size_t mostShown = 4;
  constexpr size_t mostLines = 24;
  for (size_t index = 0; index < std::min(verdict.hunks.size(), mostShown); ++index) {
    const GuiltyHunk &hunk = verdict.hunks[index];
    Strings remarks;
    addOnce(remarks, hunk.function.empty() ? "" : "in " + hunk.function);
    if (index == 0 && verdict.hunksSearched > 1)
      remarks.push_back(fmt::format("{} of {} hunks", verdict.hunks.size(), verdict.hunksSearched));
    section.addLiteral("Guilty lines", fmt::format("{}:{}", hunk.path, hunk.line),
                       join(remarks, "; "));
    section.fields.back().items.at(0).inRepository =
        fmt::format("blob/{}/{}", verdict.guiltyCommit()->id, hunk.path);
    section.attach(firstLinesOf(hunk.diff.substr(hunk.diff.find('\n') + 1), mostLines), "diff");
  }
  if (verdict.hunks.size() > mostShown)
    section.addProse("Guilty lines",
                     {fmt::format("and {} more", verdict.hunks.size() - mostShown)});
}

const char *whereProven(const Verdict &verdict) {
  return verdict.builtCommit.empty() ? "at the bad end" : "on your built commit";
}

void describePatch(const Verdict &verdict, Document::Section &section) {
  section.addProse("No patch", {verdict.noPatch});
  if (verdict.patch.empty())
    return;
  const Cause cause = verdict.diagnosis.value_or(Diagnosis()).cause;
  const bool undoes =
      !isIn(cause, std::array{Cause::StaleOutput, Cause::MissingLinkDependency,
                              Cause::MissingRequires, Cause::Collision, Cause::WrongTest,
                              Cause::MissingBuildDependency, Cause::Fix});
  const char *what =
      verdict.hunks.empty() ? "It undoes the commit's code. " : "It undoes these lines. ";
  const std::string effect =
      verdict.measure && verdict.patchValue
          ? "the number is then " + formatMeasure(*verdict.measure, *verdict.patchValue)
          : "the failure went away";
  section.addProse("Patch", {verdict.reasoned
                                 ? "It follows from reading, and has not been built."
                                 : fmt::format("{}It was built and run {}, and {}.",
                                               undoes ? what : "", whereProven(verdict), effect)});
  section.fields.back().patch = {verdict.patch, verdict.patchFile};
  // The guilty lines have shown the other kind already.
  if (const size_t start = verdict.patch.find("--- "); !undoes)
    section.attach(firstLinesOf(verdict.patch.substr(start == std::string::npos ? 0 : start), 30),
                   "diff");
  section.addProse("Checks of the patch", {verdict.patchChecks});
}

void describeUpdate(const Verdict &verdict, Document::Section &section) {
  const TestUpdate &update = verdict.update.value();
  constexpr size_t mostListed = 5;
  constexpr size_t longestCommand = 600;
  const auto listed = [](const Strings &tests) {
    return firstOf(tests, mostListed, [](const std::string &test) { return Document::Item{test}; });
  };
  // The advice above has said all that there is to say of a single test that was not updated.
  if (update.patch.empty() && update.handWritten.size() + update.notUpdated.size() < 2)
    return;
  if (!update.patch.empty()) {
    section.addProse(
        "If the new output is intended",
        {fmt::format("This patch updates the CHECK lines of {} instead. lit passed "
                     "{} with it {}.",
                     countOf(update.tests.size(), "test"),
                     update.tests.size() == 1 ? "that test" : "them", whereProven(verdict))});
    section.fields.back().patch = {update.patch, update.patchFile};
    if (const std::string commands = join(update.commands, "\n"); commands.size() <= longestCommand)
      section.addCode("To write it yourself", commands, "sh");
    else
      section.addProse("To write it yourself",
                       {"Run each test's update script on it; --format json has the commands."});
  }
  section.add("Hand-written, so not updated", listed(update.handWritten));
  section.add("Not mended by their script", listed(update.notUpdated));
}

} // namespace

Document::Item itemOf(const CommitSummary &commit) {
  if (commit.uncommitted)
    return {"", "your uncommitted work"};
  std::string prose = fmt::format("{}, by {}", commit.subject, commit.author);
  if (commit.pullRequest != 0 && !contains(commit.subject, fmt::format("#{}", commit.pullRequest)))
    prose += fmt::format(" (#{})", commit.pullRequest);
  return {shortId(commit.id), prose, "", "commit/" + commit.id};
}

void describeAnswer(const Story &story, Document::Section &section) {
  const Verdict &first = story.first().verdict.value();
  describeCommits(first, section);
  if (first.measure)
    describeNumber(first, section);
  if (first.isolated)
    describeIsolated(*first.isolated, section);
  // One commit may break two tests in two ways.
  std::set<std::string> patches;
  for (const Finding *finding : story.problems) {
    const Verdict &verdict = finding->verdict.value();
    if (!verdict.diagnosis ||
        !patches.insert(std::string(nameOf(verdict.diagnosis->cause)) + verdict.patch).second)
      continue;
    if (patches.size() > 1)
      section.addLiteral("For", shorten(finding->failure.title(), 240));
    const Diagnosis &diagnosis = *verdict.diagnosis;
    section.addLiteral("Cause", std::string(nameOf(diagnosis.cause)), diagnosis.why);
    if (diagnosis.with)
      section.add(diagnosis.cause == Cause::Collision ? "Collides with" : "Together with",
                  {itemOf(*diagnosis.with)});
    describeHunks(verdict, section);
    describePatch(verdict, section);
    section.addProse("Fix", {verdict.revertedBy ? "" : diagnosis.fix});
  }
  std::set<std::string> updates;
  for (const Finding *finding : story.problems)
    if (const Verdict &verdict = finding->verdict.value();
        verdict.update && !verdict.revertedBy && updates.insert(verdict.update->patch).second)
      describeUpdate(verdict, section);
}

} // namespace culprit
