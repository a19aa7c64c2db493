#include "report/Story.h"

#include "text/Display.h"
#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>

namespace culprit {

void describeIsolated(const Isolated &isolated, Document::Section &section) {
  std::vector<Document::Item> sources;
  sources.reserve(isolated.sources.size());
  for (const std::string &source : isolated.sources)
    sources.push_back({source});
  if (isolated.sourcesSearched > 1 && !sources.empty())
    sources[0].prose =
        fmt::format("only {} of {} files {} the later compiler", sources.size(),
                    isolated.sourcesSearched, sources.size() == 1 ? "needs" : "need");
  section.add("Source", sources);
  section.addLiteral("Guilty pass", isolated.pass,
                     isolated.run == 0 ? ""
                                       : fmt::format("run {} of -opt-bisect-limit", isolated.run));
  section.addLiteral("Function", shorten(llvm::demangle(isolated.function), 240));
  section.addLiteral("IR before it", isolated.before);
  section.addLiteral("IR after it", isolated.after);
  section.addCode("To run that pass", isolated.command, "sh");
}

Document describeForTracker(const Finding &finding) {
  const Verdict &verdict = finding.verdict.value();
  const Reduction &reduction = verdict.reduction.value();
  const Failure &failure = finding.failure;
  const Diagnosis diagnosis = verdict.diagnosis.value_or(Diagnosis());
  const std::string pass = verdict.isolated.value_or(Isolated()).pass;
  const bool crashes = failure.kind == FailureKind::Crash;
  const CommitSummary *guilty = verdict.guiltyCommit();
  Document::Section section = {
      fmt::format("{}{}", crashes ? "Crash" : "Wrong code", pass.empty() ? "" : " in " + pass)};
  if (verdict.measure && guilty != nullptr)
    section.title = answerOfNumber(verdict);
  else if (verdict.measure)
    section.title = fmt::format("A regression in the {}", verdict.measure->title);
  else if (crashes && !failure.message.empty())
    section.title += ": " + shorten(failure.message, 120);
  const char *role = diagnosis.cause == Cause::Exposed ? "Exposed by" : "Since";
  if (guilty != nullptr)
    section.add(role, {itemOf(verdict.upstream.value_or(*guilty))});
  else
    section.add("Candidates",
                firstOf(verdict.commits, 10, [](auto &commit) { return itemOf(commit); }));
  if (diagnosis.cause != Cause::Regression)
    section.addProse("Cause", {diagnosis.why + " " + diagnosis.fix});
  if (verdict.measure && guilty == nullptr)
    section.addProse(
        "Change",
        {fmt::format("from {} to {}", formatMeasure(*verdict.measure, verdict.measure->good),
                     formatMeasure(*verdict.measure, verdict.measure->bad))});
  section.addCode("Reproducer", reduction.input, "llvm");
  section.addLiteral("Error", crashes ? shorten(failure.message, 480) : "");
  section.add("Stack", firstOf(failure.frames, 8, [](const Frame &frame) {
                return Document::Item{shorten(frame.function, 200)};
              }));
  section.addLiteral("First pass to differ", diagnosis.firstPass);
  section.addProse("Passes that grew most", diagnosis.slowerPasses);
  section.addCode("Output before and after", reduction.diff, "diff");
  if (!crashes && !verdict.measure)
    section.addProse("Note",
                     {"The input was reduced for as long as the two compilers differ on it. "
                      "Nothing has run the code that is made from it."});
  for (const GuiltyHunk &hunk : verdict.hunks) {
    section.addLiteral(diagnosis.cause == Cause::Exposed ? "Lines that expose it" : "Guilty lines",
                       fmt::format("{}:{}", hunk.path, hunk.line));
    section.attach(hunk.diff, "diff");
  }
  return {{section}};
}

} // namespace culprit
