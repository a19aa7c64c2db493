#include "explain/Remedy.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {

bool makesTheDifference(const Blame &blame, const Trial &passing, const Trial &failing) {
  return runControl(blame.experiment, passing, failing, blame.difference).holds;
}

Remedy prove(const Blame &blame, const Trial &failing, const Edit &edit, std::string_view what) {
  if (blame.trials.isPinned() && edit.files.contains(blame.trials.check.path))
    return {{}, "The test that ran is the pinned one, and not the bad end's."};
  const Trial patched = failing.with(edit, "with the patch");
  if (blame.experiment.observe(patched).outcome == Outcome::Good &&
      makesTheDifference(blame, patched, failing))
    return {filesOf(blame.repository(), {failing.source.commit, {edit}}).value()};
  const ProbeRecord &record = *blame.experiment.recordOf(patched);
  return {{},
          fmt::format("With {}, {}.", what,
                      record.outcome == Outcome::Untestable ? record.reason
                                                            : "the bad end still fails")};
}

void savePatch(const Remedy &remedy, const Tree &base, const std::string &guilty,
               const fs::path &folder, Explanation &explanation) {
  explanation.noPatch = remedy.whyNone;
  explanation.patch = patchText(base.repository, base.commit, remedy.files);
  if (explanation.patch.empty())
    return;
  explanation.patchBase = base.commit;
  explanation.patchFile = folder / fmt::format("{}-{}.patch", shortId(guilty),
                                               digest({explanation.patch}).substr(0, 6));
  writeFile(explanation.patchFile, explanation.patch);
}

std::string commentMarkOf(const LitTest &test) {
  const std::string_view line =
      test.runLines.empty() ? "" : splitLines(test.text).at(test.runLines[0].line - 1);
  return std::string(line.substr(0, line.find("RUN:")));
}

Overlay withDirective(const LitTest &test, const Tree &tree, const std::string &directive) {
  FileContent file = contentAt(tree.repository, tree.commit, test.path).value_or(FileContent());
  const size_t start = offsetOfLine(file.text, test.runLines.empty() ? 1 : test.runLines[0].line);
  file.text.insert(start,
                   commentMarkOf(test) + directive + (contains(file.text, "\r\n") ? "\r\n" : "\n"));
  return {{test.path, file}};
}

Overlay withDirective(const Blame &blame, const Trial &trial, const std::string &directive) {
  return withDirective(blame.testOf(trial), {blame.repository(), trial.source.commit}, directive);
}

} // namespace culprit
