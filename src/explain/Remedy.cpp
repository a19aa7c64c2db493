#include "explain/Remedy.h"

#include "experiment/RunControl.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {

Trial withFiles(Trial trial, const Overlay &files, const std::string &experiment,
                const Blame &blame) {
  for (const auto &[path, content] : files) {
    const bool onlyRead = blame.trials.check.kind == Check::Kind::LitTest &&
                          (path == trial.check.path || isPlainTest(path));
    (onlyRead ? trial.testFiles : trial.source.patched)[path] = content;
  }
  trial.experiment += (trial.experiment.empty() ? "" : ", ") + experiment;
  return trial;
}

bool makesTheDifference(const Blame &blame, const Trial &passing, const Trial &failing) {
  std::vector<ProbeRecord> records;
  return runControl(blame.experiment, passing, failing, /*hasPassingSide=*/true, blame.difference,
                    records);
}

std::optional<Remedy> refusePatch(const Blame &blame, bool changesTest) {
  if (!blame.experiment.executor.takesPatches())
    return Remedy{{}, "Workers run only what their own clone has, so they cannot try a patch."};
  if (changesTest && blame.trials.isPinned())
    return Remedy{{}, "The test that ran is the pinned one, and not the bad end's."};
  return std::nullopt;
}

Remedy prove(const Blame &blame, const Trial &failing, const Overlay &files,
             std::string_view what) {
  const Trial patched = withFiles(failing, files, "with the patch", blame);
  if (blame.experiment.observe(patched).outcome == Outcome::Good &&
      makesTheDifference(blame, patched, failing))
    return {files};
  const ProbeRecord &record = *blame.experiment.recordOf(patched);
  return {{},
          fmt::format("With {}, {}.", what,
                      record.outcome == Outcome::Untestable ? record.reason
                                                            : "the bad end still fails")};
}

void savePatch(const Remedy &remedy, const Tree &badEnd, const fs::path &folder, Verdict &verdict) {
  verdict.noPatch = remedy.whyNone;
  verdict.patch = patchText(badEnd.repository, badEnd.commit, remedy.files);
  if (verdict.patch.empty())
    return;
  verdict.patchFile = folder / fmt::format("{}-{}.patch", shortId(verdict.commits.at(0).id),
                                           digest({verdict.patch}).substr(0, 6));
  writeFile(verdict.patchFile, verdict.patch);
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
