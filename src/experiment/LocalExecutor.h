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

  std::vector<RunResult> run(const std::vector<Trial> &trials) override;
  std::string keyOf(const Trial &trial) const override;
  std::string logOf(const Trial &trial) const override;
  int builds() const override { return static_cast<int>(builtStates.size()); }
  std::optional<BuildGraph> buildGraph(const Trial &trial) override;
  std::string trace(const Trial &trial) override;
  double secondsToBuildAfresh(const Trial &trial) override;
  fs::path toolsOf(const Trial &trial) override;
  std::map<std::string, bool> runBeside(const Trial &trial, const Strings &tests) override;
  bool haveEqualTools(const Trial &left, const Trial &right) override;
  bool dropShortcut(const Trial &trial, const RunResult &result, Surprise surprise) override;
  bool useWholeTree() override;
  void distrustBuilds() override;
  /// A sentence on what was taken from the user's build, or "".
  std::string reused() const { return warmStart ? warmStart->summary() : ""; }
  /// Compiles one source file. Empty where it is not part of the build, or does not compile.
  Strings undefinedSymbolsOf(const std::string &commit, const std::string &source);

protected:
  RunResult prepare(const Trial &trial) override;
  void discardPrepared() override;

private:
  /// `files` take the place of the commit's.
  std::string stateKey(const Trial &trial, const Overlay &files) const;
  /// Equal for trials that need the same build. The test's text is no part of it.
  std::string buildKey(const Trial &trial) const { return stateKey(trial, trial.source.patched); }
  Recipe recipeOf(const Trial &trial) const;
  BuildSite siteOf(const Trial &trial) const;
  bool hasTest(const Trial &trial) const;
  /// Empty where --prebuilt has none for it.
  fs::path prebuiltFor(const Trial &trial);
  /// False where none are kept that will do.
  bool installKeptTools(const Trial &trial, const KeptTools &kept, const Recipe &own);
  bool namesOmittedFile(const Trial &trial, const RunResult &result) const;
  /// Drops the kept tools, and has the next build configure afresh.
  void forgetBuilds();

  Workspace &workspace;
  std::unique_ptr<WarmStart> warmStart;
  bool wholeTree;
  std::string prepared;
  /// The build folder that is aside while a copy of its tools has its place.
  fs::path vacated;
  std::set<std::string> builtStates;
  std::set<fs::path> usedFolders;
  std::map<std::string, fs::path> prebuilt;
  bool usesPrebuilt = false;
  /// Prebuilt tools had to be compared with some that were built here.
  bool mixedOrigins = false;
};

} // namespace culprit
