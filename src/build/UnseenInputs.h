#pragma once

#include "build/Ninja.h"

#include <unordered_map>

namespace culprit {

/// Finds the outputs of a build that are out of date although Ninja would keep them: the compiler
/// or a system header was replaced by an older file, a link leads elsewhere, a new header hides
/// another, or a file that only a flag names has changed.
class UnseenInputs {
public:
  /// `build` was made from `checkout`. `wanted` is the checkout that its outputs have to match,
  /// which may be the same one.
  UnseenInputs(fs::path build, fs::path checkout, fs::path wanted,
               const Dependencies &dependencies);

  bool makeStale(const std::string &output);
  /// Removes every such output.
  void removeStale();

private:
  /// In nanoseconds. An installer keeps a file's old time, but cannot hide when it put it there.
  struct Times {
    std::int64_t modified = 0;
    std::int64_t placed = 0;

    static Times of(const fs::path &path);
    void include(const Times &other);
    bool isAfter(const Times &other) const {
      return modified > other.modified || placed > other.placed;
    }
  };
  struct Flags {
    Strings folders;
    Strings files;
  };

  void readFlags();
  void readCheckout();
  /// Of the links on the way to the file, and of the file itself unless Ninja sees its changes.
  Times hiddenTimesOf(const fs::path &path);
  /// Endless for a file of `checkout` that `wanted` has in another form.
  Times timesOfNamed(const std::string &path);
  bool mayBeHidden(const std::string &input, const Dependencies::Entry &entry, const Flags &own,
                   const Times &made);

  fs::path build;
  fs::path checkout;
  fs::path wanted;
  const Dependencies &dependencies;
  Times compiler;
  /// By output.
  std::map<std::string, Flags> flags;
  /// The files of `wanted` by their names, as paths in `checkout`.
  std::unordered_map<std::string, Strings> namesakes;
  /// By source file: the files that it asks about, or takes in, without an #include.
  std::unordered_map<std::string, Strings> askedFor;
  /// The names of those that the build saw, and that `wanted` lacks.
  Strings gone;
  /// By index into the dependencies' files.
  std::vector<Times> inputTimes;
  std::vector<bool> hasRivals;
  std::unordered_map<std::string, Times> hiddenTimes;
  std::unordered_map<std::string, Times> namedTimes;
};

/// The files that a configured build's compilers consist of: the links and scripts that lead to
/// them, the programs that they start, and Clang's own libraries.
Strings compilerFilesOf(const fs::path &build);

} // namespace culprit
