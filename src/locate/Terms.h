#pragma once

#include "text/Text.h"

#include <map>

namespace culprit {

/// How a source file uses a name.
enum class Role : std::uint8_t {
  /// As an identifier, or as a word of a string.
  Mention,
  /// As a word of a string: the file may print it.
  Printed,
  /// As a whole string.
  Literal,
  /// As a pass's name, in INITIALIZE_PASS or TableGen's Pass<>.
  Pass,
  DebugType,
  /// As the name of a cl::opt.
  Option,
  /// It defines a function "name" or "Class::name", or members of "Class".
  Defines,
  /// It holds the class's body.
  Class,
  /// It defines a function whose name has this word, or these two words written as one.
  Topic,
  /// Its DEBUG_TYPE written as one word, with or without the back end's prefix.
  Nickname,
};

/// A hash of a role and a name. Spellings of one name, such as `llvm.amdgcn.ds.bpermute`,
/// `int_amdgcn_ds_bpermute` and `AMDGCN_DS_BPERMUTE`, give one term.
using Term = std::uint64_t;
Term termOf(Role role, std::string_view name);

/// Every term of a C++ or TableGen file, with repeats. Comments are skipped.
std::vector<Term> termsOfSource(std::string_view text);

/// Names in a test's or a tool's text, each with a weight.
using Vocabulary = std::map<std::string, double>;
/// Adds the names in `text`, without FileCheck's directives and variables and without IR's value
/// names. A name keeps its highest weight.
void addWords(Vocabulary &words, std::string_view text, double weight);

/// "SIInsertWaitcnts" and "insert_waitcnt" as lower-case words.
Strings wordsOfName(std::string_view name);

} // namespace culprit
