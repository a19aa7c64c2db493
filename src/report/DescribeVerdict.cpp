#include "report/Document.h"

#include "text/Display.h"

#include <fmt/core.h>

namespace culprit {
namespace {

std::string explain(const Verdict &verdict) {
  const double percent = 100 * verdict.failureRate;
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

const char *explain(Proof proof) {
  switch (proof) {
  case Proof::Boundary:
    return "the failure shows with this one, and not with the one before it";
  case Proof::Added:
    return "this commit adds the test, and the test fails there";
  case Proof::Replay:
    return "the test passes in an empty Output/ folder, and fails among the files that the parent "
           "commit's test leaves there";
  case Proof::Revert:
    return "reverting it fixes the bad revision; it need not be the first commit that fails";
  }
  return "";
}

} // namespace

Document::Item itemOf(const ProbeRecord &probe) {
  std::string prose(nameOf(probe.outcome));
  if (probe.outcome == Outcome::Untestable)
    prose += ": " + probe.reason;
  else if (probe.runs > 1)
    prose += fmt::format(" ({} of {} runs fail)", probe.failures, probe.runs);
  return {labelOf(probe.commit, probe.reverted, probe.experiment), prose,
          isSafeLink(probe.log) ? probe.log : ""};
}

Document::Item itemOf(const CommitSummary &commit) {
  std::string prose = fmt::format("{}, by {}", commit.subject, commit.author);
  if (commit.pullRequest != 0 && !contains(commit.subject, fmt::format("#{}", commit.pullRequest)))
    prose += fmt::format(" (#{})", commit.pullRequest);
  return {shortId(commit.id), prose};
}

void describeVerdict(const Verdict &verdict, Document::Section &section) {
  constexpr size_t mostListed = 30;
  const bool found = verdict.status == Status::Found;
  section.addLiteral("Verdict", std::string(nameOf(verdict.status)), explain(verdict));
  section.fields.back().important = true;
  auto blamed = firstOf(verdict.commits, mostListed, [](auto &commit) { return itemOf(commit); });
  for (const std::string &toolchain : verdict.toolchains)
    blamed.push_back({toolchain});

  section.add(found ? "Culprit" : "Candidates", blamed);
  section.fields.back().important = true;
  section.add("Also guilty",
              firstOf(verdict.also, mostListed, [](auto &one) { return itemOf(one); }));
  if (verdict.proof)
    section.addLiteral("Proof", std::string(nameOf(*verdict.proof)), explain(*verdict.proof));
  if (const auto &diagnosis = verdict.diagnosis) {
    section.addLiteral("Cause", std::string(nameOf(diagnosis->cause)), diagnosis->why);
    if (diagnosis->with)
      section.add("Collides with", {itemOf(*diagnosis->with)});
    section.addLiteral("First pass to differ", diagnosis->firstPass);
    section.addCode(diagnosis->cause == Cause::WrongTest ? "Expected line, and the nearest real one"
                                                         : "Output",
                    diagnosis->diff, "diff");
    section.addProse("Fix", {diagnosis->fix});
  }
  const auto probes = firstOf(verdict.probes, SIZE_MAX, [](auto &probe) { return itemOf(probe); });
  section.add(fmt::format("Evidence, {}", countOf(verdict.builds, "build")), probes);
  if (!probes.empty())
    section.fields.back().picture = verdict;
  section.add("Control, run last and in turns",
              firstOf(verdict.control, SIZE_MAX, [](const ProbeRecord &side) {
                Document::Item item = itemOf(side);
                if (side.buildSeconds == 0)
                  item.prose += ", with no build";
                return item;
              }));
  section.addProse("Notes", verdict.notes);
  section.addCode("Repeat", verdict.repeat, "sh");
}

} // namespace culprit
