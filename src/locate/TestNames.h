#pragma once

#include "locate/LitTest.h"
#include "locate/Terms.h"
#include "locate/Tree.h"

#include <unordered_map>

namespace culprit {

/// Where in a test a name stands.
enum class Place : std::uint8_t {
  /// An intrinsic, a builtin or an attribute in the input.
  Input,
  /// An instruction of the input's IR.
  Operation,
  /// The first word of a CHECK line, or the first after its `=`.
  Opcode,
  /// Any other word of a CHECK line.
  Check,
  /// Three words in a row that the test expects.
  Phrase,
  /// The text of an error, a warning or a note that the test expects.
  Diagnostic,
  /// An option in a RUN line.
  Option,
  /// A subtarget feature that it turns on or off.
  Feature,
};

/// The names that a test checks or calls. Comments give none, and nor do the names that the test
/// makes up for its own functions and values.
struct TestNames {
  /// Each name's weight, from 0 to 1. A test's subject is what it repeats.
  std::map<Place, Vocabulary> byPlace;
  /// The functions and globals that it defines.
  std::set<std::string, std::less<>> own;

  static TestNames of(const LitTest &test);
  const Vocabulary &at(Place place) const;
};

/// Tells the names that set a test apart from those that most tests beside it have, such as
/// `s_endpgm`. It reads a fixed sample of each folder.
class NeighbourTests {
public:
  /// Lowers the weight of each name by how many of the neighbours have it too.
  void discount(TestNames &names, const std::string &test, const Tree &tree);

private:
  /// The sorted hashes of a test's names, by its blob.
  std::unordered_map<std::string, std::vector<Term>> read;
  /// By a folder's tree.
  std::unordered_map<std::string, std::vector<TreeEntry>> samples;
};

} // namespace culprit
