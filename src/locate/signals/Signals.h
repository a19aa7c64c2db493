#pragma once

#include "locate/Mapper.h"

namespace culprit {

/// What a signal may look at, and where it says what it finds.
struct Mapping {
  const Subject &subject;
  const Rules &rules;
  /// Both null where there is no repository.
  const Tree *tree;
  const SourceIndex *index;
  std::vector<const Backend *> backends;
  /// Weighed by how rare each is among the tests beside this one.
  TestNames names;
  /// What `inputOf` gives.
  std::string input;
  Diagnostics *diagnostics = nullptr;
  const ChangeLog *log = nullptr;
  /// Newest first.
  std::span<const ChangeLog::Commit *const> commits;

  /// The one that is being applied.
  const Signal *signal = nullptr;
  EvidenceByFile evidence;
  /// What `isForOtherBackend` has said, by a file's place in the index.
  std::vector<std::optional<bool>> otherBackends;

  struct Leader {
    /// Its place in the index.
    size_t file;
    double score;
  };
  /// The files whose words are compared with the test's. The first signal that does so picks them.
  std::vector<Leader> compared;

  /// Strengths add up. As a guide, 7 is "the test runs this pass" and 1 is "it is nearby".
  void add(const std::string &path, double strength, std::string why);
  /// Divides the strength among `paths` less than evenly, since any of them may be the one.
  void share(const Strings &paths, double strength, const std::string &why);
  /// Whether the signals so far point at the file or its folder.
  bool isNear(const std::string &path) const;
  /// Whether the log, a rule or a RUN line names the file firmly.
  bool isNamed(const std::string &path) const;
  /// Whether it is named firmly, or stands anywhere on the failure's stack.
  bool surelyRuns(const std::string &path) const;
  /// The files that the test's text has pointed at most so far, best first.
  std::vector<Leader> leaders(size_t most) const;
  /// Empty where the repository lacks the file's content.
  std::string textOf(const std::string &path) const;
  /// The uses outside the back ends that the test does not use.
  std::vector<SourceIndex::Use> usesOf(Role role, std::string_view name);
  /// Whether the test has a back end make or read machine code, and is not just for its triple.
  bool runsBackend() const;
  /// Whether the file is specific to a back end that the test does not use.
  bool isForOtherBackend(std::string_view path) const;
};

/// Being one of more files than this is no reason to open a file.
constexpr int smallFolder = 40;

/// A name to look for in the sources.
struct Lead {
  Role role;
  std::string name;
  double weight;
  /// How a reason calls it. Empty where it may be in a file by chance.
  std::string shown;
};
/// Gives each file up to `most` for the leads that it has, by how few other files have them.
/// `why` has a {} for the best of them. With `only`, just the files that it accepts count.
void followLeads(Mapping &mapping, const std::vector<Lead> &leads, double most,
                 std::string_view why, bool (*only)(std::string_view path) = nullptr);

/// The names that weigh most. A long test has thousands.
Vocabulary heaviestOf(const Vocabulary &names, size_t most = 80);
bool isInstructionTable(std::string_view path);
/// How the output differs from the failing CHECK line: in its "mnemonic" alone, or in the whole
/// "instruction". Empty where the instruction is the same, or not known.
std::string_view changeIn(const Failure &failure);

/// The names of the passes that a command runs or stops at.
Strings passesOf(const RunCommand &command);
Strings filesOfPass(const Mapping &mapping, const std::string &name);
/// The test's path, RUN lines and update script, and its failure, as a component's `when` sees
/// them.
std::string textForComponents(const Subject &subject);
/// Whether `pattern`, one of a component's files, can mean `path`.
bool componentMayMean(const std::string &pattern, const std::string &path);

// One kind of evidence each. The table in Mapper.cpp lists them.
void mapErrorSite(Mapping &mapping);
void mapLinkSymbols(Mapping &mapping);
void mapComponents(Mapping &mapping);
void mapPasses(Mapping &mapping);
void mapTools(Mapping &mapping);
void mapBackend(Mapping &mapping);
void mapFolders(Mapping &mapping);
void mapFolderName(Mapping &mapping);
void mapFileName(Mapping &mapping);
void mapOptions(Mapping &mapping);
void mapFunctions(Mapping &mapping);
void mapNicknames(Mapping &mapping);
void mapTopicWords(Mapping &mapping);
void mapFailureNames(Mapping &mapping);
void mapFailingLine(Mapping &mapping);
void mapChangedInstruction(Mapping &mapping);
void mapIntrinsics(Mapping &mapping);
void mapOpcodes(Mapping &mapping);
void mapOperations(Mapping &mapping);
void mapFeatures(Mapping &mapping);
void mapSchedulingModel(Mapping &mapping);
void mapCheckers(Mapping &mapping);
void mapCheckedNames(Mapping &mapping);
void mapPhrases(Mapping &mapping);
void mapDiagnostics(Mapping &mapping);
void mapDriverOptions(Mapping &mapping);
void mapIncludes(Mapping &mapping);
void mapTestHistory(Mapping &mapping);
void mapFolderHistory(Mapping &mapping);
void favourLarge(Mapping &mapping);
void doubtDeclarations(Mapping &mapping);
void favourOwnProject(Mapping &mapping);
void favourOtherFailures(Mapping &mapping);
void doubtUnreached(Mapping &mapping);
void doubtOtherPasses(Mapping &mapping);
void doubtSideTopics(Mapping &mapping);
void favourWordsOfName(Mapping &mapping);
void favourWordsOfFolder(Mapping &mapping);
void favourWordsOfOptions(Mapping &mapping);
void favourWordsOfFunctions(Mapping &mapping);
void favourWordsOfComments(Mapping &mapping);
void favourWordsOfNearbyComments(Mapping &mapping);
void favourWordsOfChecks(Mapping &mapping);
void favourWordsOfInput(Mapping &mapping);
void favourWordsOfFailure(Mapping &mapping);

} // namespace culprit
