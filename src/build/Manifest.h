#pragma once

#include "sys/Files.h"
#include "text/Text.h"

#include <unordered_map>

namespace culprit {

/// One `build` statement. Paths inside the build folder are relative to it.
struct Edge {
  Strings outputs;
  std::string rule;
  Strings inputs;
  Strings orderOnly;
  std::string command;
  /// Where the command lists the files that it has read, if it does.
  std::string depfile;
  /// The offset in the manifest's text at which its variables start.
  size_t variables = 0;

  bool isPhony() const { return rule == "phony"; }
  bool compiles() const { return contains(rule, "_COMPILER__"); }
  /// It is a custom command, as TableGen's are.
  bool generates() const { return rule == "CUSTOM_COMMAND"; }
};

/// The build.ninja that CMake wrote into a folder. Reading it leaves Ninja's logs alone.
class Manifest {
public:
  explicit Manifest(fs::path folder);

  /// Null for a file that nothing builds.
  const Edge *edgeFor(const std::string &output) const;
  /// The path as the edges spell it.
  std::string nameOf(std::string_view path) const;

  fs::path folder;
  std::string text;
  std::vector<Edge> edges;

private:
  Edge parseStatement(std::string_view line) const;
  void readCommands();

  std::unordered_map<std::string, size_t> byOutput;
};

std::string escapeForNinja(std::string_view path);

} // namespace culprit
