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
  fs::path cache;
  std::vector<const Backend *> backends;

  struct Reason {
    double weight;
    std::string text;
  };
  std::map<std::string, std::vector<Reason>> reasons;

  /// Weights add up. As a guide, 6 is "the test runs this pass" and 1 is "it is nearby".
  void add(const std::string &path, double weight, std::string why);
  /// Divides the weight among `paths` less than evenly, since any of them may be the one.
  void share(const Strings &paths, double weight, const std::string &why);
  /// What the signals so far have given the file.
  double scoreOf(const std::string &path) const;
  /// Whether the file is specific to a back end that the test does not use.
  bool isForOtherBackend(std::string_view path) const;
};

// One kind of evidence each. The table in Mapper.cpp lists them.
void mapErrorSite(Mapping &mapping);
void mapLinkSymbols(Mapping &mapping);
void mapComponents(Mapping &mapping);
void mapPasses(Mapping &mapping);
void mapTools(Mapping &mapping);
void mapNames(Mapping &mapping);
void mapVocabulary(Mapping &mapping);
void mapHistory(Mapping &mapping);
void mapTopics(Mapping &mapping);

} // namespace culprit
