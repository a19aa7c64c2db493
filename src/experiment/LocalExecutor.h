#pragma once

#include "build/KeptTools.h"
#include "build/WarmStart.h"
#include "build/Workspace.h"
#include "experiment/BuildingExecutor.h"

namespace culprit {

/// Runs trials in culprit's own checkout, with tools that it builds there or that --prebuilt has.
class LocalExecutor : public BuildingExecutor {
public:
  LocalExecutor(Workspace &workspace, Recipe recipe, const Rules &rules);
  ~LocalExecutor() override;
  LocalExecutor(const LocalExecutor &) = delete;
  LocalExecutor &operator=(const LocalExecutor &) = delete;

  Terms termsFor(const Trial &trial, const Question &question) override;
  std::vector<RunResult> run(const std::vector<Trial> &trials, const Question &question) override;
  bool distrust(Doubt doubt) override;

  /// A sentence on what was taken from the user's build, or "".
  std::string reused() const { return warmStart ? warmStart->summary() : ""; }

protected:
  RunResult prepare(const Trial &trial) override;
  void discardPrepared() override;
  bool dropShortcut(const Trial &trial, const RunResult &result, Surprise surprise) override;

private:
  /// Empty where the trial's edits conflict.
  const std::optional<Overlay> &filesOf(const Trial &trial);
  /// Those of them that take a build.
  Overlay codeOf(const Trial &trial);
  /// Equal for trials whose commit and `files` make the same tree, and that are built alike.
  std::string stateKey(const Trial &trial, const Overlay &files) const;
  std::string buildKey(const Trial &trial) { return stateKey(trial, codeOf(trial)); }
  /// Equal for trials that also run the same check in the same way.
  std::string runKey(const Trial &trial);
  Recipe recipeOf(const Trial &trial) const;
  fs::path folderOf(const Trial &trial) const { return workspace.buildDirectory(recipeOf(trial)); }
  BuildSite siteOf(const Trial &trial);
  bool hasTest(const Trial &trial);
  /// Builds them, or puts kept ones in place.
  RunResult provideTools(const Trial &trial);
  RunResult readGraph(const Trial &trial);
  /// Empty where --prebuilt has none for it.
  fs::path prebuiltFor(const Trial &trial);
  /// False where none are kept that will do.
  bool installKeptTools(const Trial &trial, const KeptTools &kept, const Recipe &own);
  bool namesOmittedFile(const Trial &trial, const RunResult &result);
  bool useWholeTree();
  /// Drops the kept tools, and has the next build configure afresh.
  void forgetBuilds();

  Workspace &workspace;
  std::unique_ptr<WarmStart> warmStart;
  bool wholeTree;
  std::string prepared;
  /// The build folder that is aside while a copy of its tools has its place.
  fs::path vacated;
  std::set<std::string> builtStates;
  std::map<std::string, std::optional<Overlay>> overlays;
  std::set<fs::path> usedFolders;
  std::map<std::string, fs::path> prebuilt;
  bool usesPrebuilt = false;
  /// Prebuilt tools had to be compared with some that were built here.
  bool mixedOrigins = false;
};

} // namespace culprit
