#include "rules/Rules.h"

#include "culprit/support/Error.h"
#include "text/Toml.h"

#include <fmt/format.h>

#include <set>

namespace culprit {
namespace {

constexpr int formatVersion = 1;
constexpr double defaultComponentWeight = 8;

Wording wordingOf(TomlTable &row) {
  row.pattern("starts"); // checked here, where an error can name its line
  return {.starts = row.text("starts"),
          .pattern = row.pattern("pattern"),
          .unless = row.optionalPattern("unless"),
          .file = row.text("file"),
          .line = row.text("line"),
          .message = row.requiredText("message")};
}

void readLogRules(TomlTable &file, Rules &rules) {
  file.forEach("assertion", [&](TomlTable &row) { rules.assertions.push_back(wordingOf(row)); });
  file.forEach("abort", [&](TomlTable &row) {
    Wording &wording = rules.aborts.emplace_back(wordingOf(row));
    wording.name = row.text("name");
    wording.hint = row.text("hint");
    wording.confirm = row.text("confirm");
  });
  file.forEach("error", [&](TomlTable &row) {
    rules.errors.push_back(wordingOf(row));
    rules.errors.back().compile = row.flag("compile");
  });
  file.forEach("path", [&](TomlTable &row) {
    rules.paths.push_back({row.pattern("pattern"), row.requiredText("becomes")});
  });
}

void readMeasureRules(TomlTable &file, Rules &rules) {
  file.forEach("measure", [&](TomlTable &row) {
    Measure measure = {row.requiredText("name"), row.text("title"), row.flag("lower_is_worse"),
                       row.patterns("patterns")};
    measure.title = measure.title.empty() ? measure.name : measure.title;
    rules.measures.push_back(std::move(measure));
  });
  file.forEach("function", [&](TomlTable &row) {
    rules.functionParts.push_back({row.pattern("starts"), row.pattern("name")});
  });
}

void readRules(TomlTable &file, Rules &rules) {
  file.forEach("project", [&](TomlTable &row) {
    rules.projects.push_back({row.requiredText("name"), row.texts("sources"), row.text("built_by"),
                              row.texts("needs"), row.texts("reads"), row.text("read_if_exists"),
                              row.flag("builds_alone"), row.texts("runs"), row.text("triple")});
  });
  file.forEach("suite", [&](TomlTable &row) {
    rules.suites.push_back({row.requiredText("name"), row.requiredText("directory"),
                            row.text("build"), row.text("everything"), row.texts("tools"),
                            row.flag("unit"), row.optionalPattern("pattern"), row.flag("programs"),
                            row.texts("optional_tools"), row.texts("runtimes")});
  });
  file.forEach("tool", [&](TomlTable &row) {
    rules.tools.push_back({row.pattern("pattern"), row.text("target"), row.texts("sources"),
                           row.flag("helper"), row.flag("built", true)});
  });
  file.forEach("target", [&](TomlTable &row) {
    rules.backends.push_back({row.requiredText("name"), row.texts("arches"),
                              row.optionalPattern("spelling"), row.texts("words"),
                              row.flag("experimental")});
  });
  file.forEach("component", [&](TomlTable &row) {
    rules.components.push_back({row.requiredText("name"), row.text("target"), row.pattern("when"),
                                row.texts("files"),
                                row.number("weight").value_or(defaultComponentWeight)});
  });
  file.forEach("trouble", [&](TomlTable &row) {
    rules.troubles.push_back({row.requiredText("name"), row.text("pattern"), row.pattern("pattern"),
                              row.flag("in_tests"), row.flag("in_piped_output")});
  });
  readLogRules(file, rules);
  readMeasureRules(file, rules);
  file.forEach("frame",
               [&](TomlTable &row) { rules.skippedFrames.push_back(row.pattern("pattern")); });
  file.forEach("noise", [&](TomlTable &row) { rules.noise.push_back(row.pattern("pattern")); });
  file.forEach("setting", [&](TomlTable &row) {
    rules.settings.push_back({row.pattern("pattern", /*whole=*/true),
                              row.pattern("value", /*whole=*/true), row.flag("build_only"),
                              row.optionalPattern("except"), row.flag("each_word"),
                              row.flag("optional")});
  });
  file.forEach("host", [&](TomlTable &row) {
    rules.hosts.push_back(
        {row.pattern("pattern"), row.requiredText("triple"), row.requiredText("emulator")});
  });
  file.forEach("device", [&](TomlTable &row) {
    rules.devices.push_back(
        {row.requiredText("name"), row.pattern("tests"), row.requiredText("file")});
  });
}

std::set<fs::path> ruleFilesIn(const fs::path &directory) {
  std::set<fs::path> files;
  std::error_code error;
  for (const auto &entry : fs::directory_iterator(directory, error))
    if (entry.path().extension() == ".toml")
      files.insert(entry.path());
  if (files.empty())
    throw Error(fmt::format("--rules {} is not a folder with *.toml files", directory.string()));
  return files;
}

} // namespace

Rules Rules::load(const std::vector<fs::path> &directories) {
  Rules rules;
  const auto add = [&](std::string_view text, const std::string &name) {
    TomlTable::read(text, name, formatVersion, [&](TomlTable &file) { readRules(file, rules); });
  };
  for (const fs::path &directory : directories) {
    for (const fs::path &file : ruleFilesIn(directory)) {
      const auto text = readFile(file);
      if (!text)
        throw Error(fmt::format("cannot read {}; check its permissions", file.string()));
      add(*text, file);
    }
  }
  const std::initializer_list<std::pair<const char *, const char *>> builtIn = {
#include "DefaultRules.inc"
  };
  for (const auto &[name, text] : builtIn)
    add(text, name);
  Strings troubles;
  for (const Trouble &trouble : rules.troubles)
    troubles.push_back(fmt::format("(?:{})", trouble.source));
  rules.anyTrouble.emplace(join(troubles, "|"));
  Strings lastWords;
  for (const auto *wordings : {&rules.assertions, &rules.aborts})
    for (const Wording &wording : *wordings)
      lastWords.push_back(fmt::format("(?:{})", wording.starts));
  rules.anyLastWords.emplace(join(lastWords, "|"));
  return rules;
}

} // namespace culprit
