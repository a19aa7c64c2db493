#include "experiment/Trial.h"

#include "ci/BotConfiguration.h"
#include "culprit/model/Verdict.h"
#include "culprit/support/Error.h"
#include "git/CommitRange.h"
#include "text/Json.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::string ancestorNamed(const std::string &id, const Tree &tip) {
  static const Regex hash("^[0-9a-f]{40,64}$");
  if (!hash.matches(id) || !isAncestor(tip.repository, id, tip.commit))
    throw Error(fmt::format("the request names '{}', which is not in the history of the commit "
                            "that is checked out; give the builder a full clone",
                            id));
  return id;
}

std::string pathInTree(const std::string &path) {
  if (path != normalPath(path) || path.starts_with("..") || path.starts_with('/') ||
      path.starts_with('-'))
    throw Error(fmt::format("the request names '{}', which is no path in the tree", path));
  return path;
}

} // namespace

std::optional<SourceState> withReverts(const Repository &repository, const std::string &commit,
                                       const Strings &reverted) {
  // Other tests and documents are where most reverts would conflict. Leaving them in place can
  // only make the revert do less, and so never makes a commit look guilty.
  auto patched = revertOnto(repository, commit, reverted,
                            [](auto &path) { return isDocumentation(path) || isPlainTest(path); });
  return patched ? std::optional(SourceState{commit, reverted, std::move(*patched)}) : std::nullopt;
}

std::optional<SourceState> withPicks(const Repository &repository, const std::string &commit,
                                     const Strings &picked) {
  Overlay patched;
  for (const std::string &id : picked) {
    Strings conflicts;
    const auto isLeftOut = [](auto &path) { return isDocumentation(path) || isPlainTest(path); };
    const std::string onto = patched.empty() ? commit : commitOverlay(repository, commit, patched);
    for (auto &[path, content] : pickAroundConflicts(repository, onto, id, conflicts))
      if (!isLeftOut(path))
        patched[path] = std::move(content);
    if (!std::ranges::all_of(conflicts, isLeftOut))
      return std::nullopt;
  }
  return SourceState{commit, {}, std::move(patched)};
}

std::string Trial::label() const { return labelOf(source.commit, source.reverted, experiment); }

std::string Trial::identity() const {
  Strings parts = {source.commit, toolchain, testCommit, experiment,
                   after ? after->identity() : ""};
  for (const Strings &more : {source.reverted, settings, check.identity()})
    append(parts, more);
  for (const Overlay *files : {&source.patched, &testFiles})
    for (const auto &[path, content] : *files)
      parts.push_back(digest({path, content ? content->text : ""}));
  return join(parts, "\n");
}

void Trial::useTestOf(const Repository &repository, const std::string &commit,
                      const Strings &paths) {
  testCommit = commit;
  for (const std::string &path : paths)
    if (const auto entry = repository.entry(commit, path); entry && !entry->isDirectory())
      testFiles[path] = FileContent{repository.blob(entry->id), entry->mode};
}

Json toJson(const Trial &trial) {
  Json json = {{"commit", trial.source.commit}, {"kind", static_cast<int>(trial.check.kind)}};
  setKnown(json, "reverted", trial.source.reverted);
  setKnown(json, "settings", trial.settings);
  setKnown(json, "path", trial.check.path);
  setKnown(json, "target", trial.check.target);
  setKnown(json, "filter", trial.check.filter);
  setKnown(json, "test_commit", trial.testCommit);
  setKnown(json, "capture", trial.capture);
  setKnown(json, "experiment", trial.experiment);
  for (const auto &[path, content] : trial.testFiles)
    json["test_files"].push_back(path);
  if (trial.after)
    json["after"] = toJson(*trial.after);
  return json;
}

Trial trialFromJson(const Json &json, const Tree &tip, const Rules &rules) {
  Strings reverted;
  for (const std::string &id : textsOf(json, "reverted"))
    reverted.push_back(ancestorNamed(id, tip));
  auto source = withReverts(tip.repository, ancestorNamed(textOf(json, "commit"), tip), reverted);
  const int kind = numberOf<int>(json, "kind");
  if (!source || kind < 0 || kind > static_cast<int>(Check::Kind::Configure))
    throw Error("the request asks for a trial that cannot be made here; use the same release of "
                "culprit on the workers as where it bisects");
  Trial trial = {.source = std::move(*source),
                 .settings = textsOf(json, "settings"),
                 .check = {static_cast<Check::Kind>(kind), pathInTree(textOf(json, "path")),
                           pathInTree(textOf(json, "target")), textOf(json, "filter")},
                 .capture = flagOf(json, "capture"),
                 .experiment = textOf(json, "experiment")};
  if (narrowedTo({}, {.kept = trial.settings}, rules).kept != trial.settings)
    throw Error("the request has a setting that rules/cmake.toml does not allow");
  if (json.contains("test_commit"))
    trial.useTestOf(tip.repository, ancestorNamed(textOf(json, "test_commit"), tip),
                    textsOf(json, "test_files"));
  if (json.contains("after"))
    trial.after = std::make_shared<const Trial>(trialFromJson(json["after"], tip, rules));
  return trial;
}

} // namespace culprit
