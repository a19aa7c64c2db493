#pragma once

#include "locate/SourceIndex.h"

namespace culprit {

/// A library or tool, as its CMakeLists.txt declares it.
struct Library {
  std::string name;
  std::string listFile;
  /// What that file says of it, which includes whatever it links against.
  Strings words;

  /// "IRPrinter" for LLVMIRPrinter.
  std::string component() const;
  bool links(const Library &other) const;
};

struct LinkedFile {
  std::string path;
  Library library;
  std::string symbol;
};

struct LinkFacts {
  std::vector<LinkedFile> users;
  std::vector<LinkedFile> definers;

  /// A user of an undefined symbol, and a definer whose library the user's does not link.
  std::optional<std::pair<LinkedFile, LinkedFile>> missingDependency;
};

/// The libraries from `from` to `to`, each of which links the next. Empty where there is no such
/// way.
Strings chainOfLinks(const Library &from, const Library &to, const Tree &tree,
                     const SourceIndex &index);

LinkFacts linkFactsOf(const Failure &failure, const Tree &tree, const SourceIndex &index);

} // namespace culprit
