#pragma once

#include "sys/Files.h"
#include "text/Regex.h"
#include "text/Text.h"

namespace culprit {

// The files in rules/ say what each field means.

struct Project {
  std::string name;
  Strings sources;
  std::string builtBy;
  Strings needs;
  Strings reads;
  std::string readIfExists;
  bool buildsAlone = false;
  Strings runs;
  std::string triple;
};

struct Suite {
  std::string name;
  std::string directory;
  std::string build;
  std::string everything;
  Strings tools;
  bool unit = false;
  std::optional<Regex> pattern;
  bool programs = false;
  Strings optionalTools;
  Strings runtimes;
};

struct Tool {
  Regex pattern;
  std::string target;
  Strings sources;
  bool helper = false;
  bool built = true;
};

struct Backend {
  std::string name;
  Strings arches;
  std::optional<Regex> spelling;
  Strings words;
  bool experimental = false;
};

struct Component {
  std::string name;
  std::string target;
  Regex when;
  Strings files;
  double weight = 0;
};

struct Trouble {
  std::string name;
  std::string source;
  Regex pattern;
  bool inTests = false;
  bool inPipedOutput = false;
};

/// How some program words a failure. `file`, `line` and `message` may use the pattern's groups.
struct Wording {
  std::string name;
  std::string starts;
  Regex pattern;
  std::optional<Regex> unless;
  std::string file;
  std::string line;
  std::string message;
  bool compile = false;
  std::string hint;
  std::string confirm;
};

struct PathSpelling {
  Regex pattern;
  std::string becomes;
};

struct Setting {
  Regex name;
  Regex value;
  bool buildOnly = false;
  std::optional<Regex> except;
  bool eachWord = false;
  bool optional = false;
};

struct Host {
  Regex pattern;
  std::string triple;
  std::string emulator;
};

struct Device {
  std::string name;
  Regex tests;
  std::string file;
};

struct Measure {
  std::string name;
  std::string title;
  bool lowerIsWorse = false;
  std::vector<Regex> patterns;
};

/// Where a function's part of a compiler's output begins, and how it is named there.
struct FunctionPart {
  Regex starts;
  Regex name;
};

struct Rules {
  std::vector<Project> projects;
  std::vector<Suite> suites;
  std::vector<Tool> tools;
  std::vector<Backend> backends;
  std::vector<Component> components;
  std::vector<Trouble> troubles;
  /// Matches where any of `troubles` does, in one pass.
  std::optional<Regex> anyTrouble;
  std::vector<Wording> assertions;
  std::vector<Wording> aborts;
  /// Matches where any of `assertions` or `aborts` starts, in one pass.
  std::optional<Regex> anyLastWords;
  std::vector<Wording> errors;
  std::vector<PathSpelling> paths;
  std::vector<Regex> skippedFrames;
  std::vector<Host> hosts;
  std::vector<Device> devices;
  std::vector<Regex> noise;
  std::vector<Setting> settings;
  std::vector<Measure> measures;
  std::vector<FunctionPart> functionParts;

  /// The *.toml files of `directories`, followed by the built-in rules. Earlier rules win.
  static Rules load(const std::vector<fs::path> &directories = {});

  // Each of these returns null where no rule applies.
  const Project *projectNamed(std::string_view name) const;
  const Project *projectOf(std::string_view path) const;
  const Suite *suiteNamed(std::string_view name) const;
  const Suite *suiteOf(std::string_view path) const;
  const Tool *toolFor(std::string_view command) const;
  const Backend *backendNamed(std::string_view name) const;
  const Host *hostFor(std::string_view triple) const;
  const Measure *measureNamed(std::string_view name) const;
  /// The rule for the name of a CMake setting.
  const Setting *settingNamed(std::string_view name) const;
  /// Takes a triple or an architecture.
  const Backend *backendFor(std::string_view triple) const;
};

} // namespace culprit
