#include "report/Story.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

const char *explain(Proof proof) {
  switch (proof) {
  case Proof::Boundary:
    return "the failure shows with this one, and not with the one before it";
  case Proof::Added:
    return "this commit adds the test, which fails there and has been seen to pass here otherwise";
  case Proof::Replay:
    return "the test passes in an empty Output/ folder, and fails among the files that the parent "
           "commit's test leaves there";
  case Proof::Transplant:
    return "the failure is absent from your built commit, and shows there once this one is added";
  case Proof::Revert:
    return "reverting it makes the test pass; it need not be the first commit that fails";
  }
  return "";
}

} // namespace

Document::Item itemOf(const ProbeRecord &probe) {
  std::string prose(nameOf(probe.outcome));
  if (probe.outcome == Outcome::Untestable)
    prose += ": " + probe.reason;
  else if (probe.value)
    prose = formatNumber(*probe.value) +
            (probe.runs > 1 ? fmt::format(" (in {} runs)", probe.runs) : "");
  else if (probe.runs > 1)
    prose += fmt::format(" ({} of {} runs fail)", probe.failures, probe.runs);
  return {labelOf(probe.commit, probe.reverted, probe.experiment), prose,
          isSafeLink(probe.log) ? probe.log : "", "", probe.log.starts_with('/') ? probe.log : ""};
}

void describeEvidence(const Verdict &verdict, Document::Section &section) {
  const Diagnosis diagnosis = verdict.diagnosis.value_or(Diagnosis());
  if (diagnosis.cause != Cause::WrongTest)
    section.addCode("Output before and after", diagnosis.diff, "diff", /*sideBySide=*/true);
  else if (verdict.patch.empty())
    section.addCode("Expected line, and the nearest real one", diagnosis.diff, "diff");
  if (const auto &reduction = verdict.reduction) {
    section.addLiteral("Reduced input", reduction->file,
                       countOf(splitLines(reduction->input).size(), "line"));
    section.attach(reduction->input, "llvm");
  }
  section.addLiteral("First pass to differ", verdict.measure ? "" : diagnosis.firstPass);
  if (verdict.reduction)
    section.addCode("Difference on the reduced input", verdict.reduction->diff, "diff",
                    /*sideBySide=*/true);
  if (verdict.measure && verdict.proof)
    section.addLiteral("Proof", std::string(nameOf(*verdict.proof)),
                       "the number differs with and without this one");
  else if (const auto proof = verdict.proof ? verdict.proof : verdict.earlierProof)
    section.addLiteral("Proof", std::string(nameOf(*proof)),
                       diagnosis.cause == Cause::Fix
                           ? "the failure shows without this commit, and not with it"
                           : explain(*proof));
  section.add("Control, run last and in turns",
              firstOf(verdict.control, SIZE_MAX, [](const ProbeRecord &side) {
                Document::Item item = itemOf(side);
                if (side.buildSeconds == 0)
                  item.prose += ", with no build";
                return item;
              }));
  section.addProse("Notes", verdict.allNotes());
  // Without a culprit, the probes are all that there is to go by.
  if (verdict.guiltyCommit() != nullptr)
    section.tier = Document::Tier::Detail;
  const auto probes = firstOf(verdict.probes, SIZE_MAX, [](auto &probe) { return itemOf(probe); });
  section.add(fmt::format("Probes, with {}", countOf(verdict.builds, "build")), probes);
  if (!probes.empty() && !verdict.measure)
    section.fields.back().picture = verdict;
  section.tier = Document::Tier::Evidence;
  section.addCode("Repeat", verdict.repeat, "sh");
}

} // namespace culprit
