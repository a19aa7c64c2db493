#pragma once

#include "text/Text.h"

#include <cstdint>
#include <unordered_map>

namespace culprit {

/// Finds the tests that speak of what a change speaks of. The map leads from a file to its tests,
/// but a large file has hundreds, and only the changed lines tell them apart.
class ChangeWords {
public:
  /// Describe the whole change before adding a test.
  void addEdit(std::string_view before, std::string_view after);
  void addSubject(std::string_view subject);

  void addTest(const std::string &path, std::string_view text);
  /// The tests that share a rare word with the change, best first.
  Strings bestTests(size_t most) const;

private:
  using Word = std::uint64_t;
  struct Use {
    double inCode = 0;
    bool inSubject = false;
    size_t tests = 0;
  };
  struct Test {
    std::string path;
    /// Those that the change has too.
    std::vector<Word> inText;
    std::vector<Word> inPath;
    size_t distinctWords = 0;
  };

  std::unordered_map<Word, Use> uses;
  std::vector<Test> tests;
};

} // namespace culprit
