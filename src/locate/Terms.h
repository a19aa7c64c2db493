#pragma once

#include "text/Text.h"

#include <functional>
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
  /// As a pass's name, in INITIALIZE_PASS or TableGen's Pass<>. The name "" stands for any pass.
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
  /// As one word of an identifier or a comment, by its `rootOf`.
  Word,
  /// As the roots of two such words in a row, written as one.
  WordPair,
  /// As an instruction or a DAG node that it creates, and does not just test for. Only the leading
  /// capitals count, so X86::PSHUFBrr gives "PSHUFB".
  Makes,
  /// As a header that it includes, without folder and extension.
  Includes,
  /// As three words in a row of a string.
  Phrase,
  /// The name "" stands for each statement, so its uses give the file's size.
  Statement,
};

/// A hash of a role and a name. Spellings of one name, such as `llvm.amdgcn.ds.bpermute`,
/// `int_amdgcn_ds_bpermute` and `AMDGCN_DS_BPERMUTE`, give one term.
using Term = std::uint64_t;
Term termOf(Role role, std::string_view name);

/// Every term of a C++ or TableGen file, with repeats. Comments give only words.
std::vector<Term> termsOfSource(std::string_view text);

inline bool isNameCharacter(char c) { return isWordCharacter(c) || c == '-' || c == '.'; }
using OnName = std::function<void(std::string_view)>;
/// Calls `onName` for each run of name characters, without the punctuation at its ends.
void forEachName(std::string_view text, const OnName &onName);
/// Calls `onPhrase` for every three words that follow each other with one space between them.
void forEachPhrase(std::string_view text, const OnName &onPhrase);
/// With FileCheck's variables and patterns, and IR's value names, blanked out.
std::string withoutVariables(std::string_view text);
/// `name`, and what it is without an intrinsic's overloaded types or an instruction's encoding,
/// each with how surely it means the same.
std::vector<std::pair<std::string_view, double>> spellingsOf(std::string_view name);
/// Whether two texts can hardly share the name by chance, as they can `foo` or an English word.
bool isDistinctive(std::string_view name);

/// Names in a test's or a tool's text, each with a weight.
using Vocabulary = std::map<std::string, double>;
/// Adds the names in `text`, without FileCheck's directives and variables and without IR's value
/// names. A name keeps its highest weight.
void addWords(Vocabulary &words, std::string_view text, double weight);

/// What the forms of a word have in common: "schedu" for "scheduling" and "scheduler".
std::string_view rootOf(std::string_view word);
/// The capitals, digits and underscores that a TableGen name starts with, after Thumb's "t2".
std::string_view familyOf(std::string_view instruction);
/// "SIInsertWaitcnts" and "insert_waitcnt" as lower-case words.
Strings wordsOfName(std::string_view name);
/// The same without the numbers that tell tests apart, as in "shl64" and "pow-1".
Strings topicWordsOf(std::string_view name);

} // namespace culprit
