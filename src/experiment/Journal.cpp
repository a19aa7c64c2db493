#include "experiment/Journal.h"

#include "culprit/support/Error.h"
#include "model/ModelJson.h"
#include "text/Text.h"

#include <fmt/format.h>

#include <array>

namespace culprit {
namespace {

constexpr int formatVersion = 1;
constexpr std::array<std::string_view, 4> resultNames = {"passed", "failed", "absent",
                                                         "untestable"};

} // namespace

Json toJson(const RunResult &result) {
  Json record = {{"result", resultNames.at(static_cast<size_t>(result.kind))}};
  setKnown(record, "reason", result.reason);
  setKnown(record, "build_seconds", result.buildSeconds);
  setKnown(record, "test_seconds", result.testSeconds);
  setKnown(record, "expected", result.expected);
  setKnown(record, "log", result.log);
  setKnown(record, "passed", result.passed);
  setKnown(record, "numbers", result.numbers);
  for (const Failure &failure : result.failures)
    record["failures"].push_back(toJson(failure));
  return record;
}

RunResult runFromJson(const Json &record) {
  const auto *name = std::ranges::find(resultNames, textOf(record, "result"));
  RunResult result = {name == resultNames.end()
                          ? RunResult::Kind::Untestable
                          : static_cast<RunResult::Kind>(name - resultNames.begin()),
                      {},
                      textOf(record, "reason"),
                      numberOf<double>(record, "build_seconds"),
                      numberOf<double>(record, "test_seconds"),
                      flagOf(record, "expected")};
  result.log = textOf(record, "log");
  result.passed = record.value("passed", result.passed);
  result.numbers = record.value("numbers", result.numbers);
  for (const Json &failure : member(record, "failures"))
    result.failures.push_back(failureFromJson(failure));
  return result;
}

Journal::Journal(fs::path path) : file(std::move(path)) {
  const std::string text = readFile(file).value_or("");
  bool hasHeader = false;
  for (const std::string_view line : splitLines(text)) {
    // A line that a crash cut short does not parse, and is passed over.
    const Json record = Json::parse(line, nullptr, /*allow_exceptions=*/false);
    const std::string key = textOf(record, "key");
    if (numberOf(record, "journal") > formatVersion)
      throw Error(fmt::format("{} was written by a newer culprit; upgrade, or choose another "
                              "--work-dir",
                              file.string()));
    hasHeader |= record.contains("journal");
    if (record.contains("result")) {
      runs[key].push_back(runFromJson(record));
    } else if (record.contains("note")) {
      notes[key] = textOf(record, "note");
    } else if (flagOf(record, "forget")) {
      runs.erase(key);
      notes.erase(key);
    }
  }
  reopen();
  if (!text.empty() && !text.ends_with('\n'))
    pending = "\n";
  if (!hasHeader)
    pending += dumpJson({{"journal", formatVersion}}) + "\n";
}

void Journal::reopen() {
  for (auto &[key, results] : runs)
    for (RunResult &result : results)
      result.remembered = true;
}

void Journal::write(const Json &record) {
  if (file.empty())
    return;
  // If this write fails midway, the next record must start on a line of its own.
  appendDurably(file, std::exchange(pending, "\n") + dumpJson(record) + "\n");
  pending.clear();
}

void Journal::addRun(const std::string &key, const RunResult &result) {
  if (!file.empty()) {
    Json record = toJson(result);
    record["key"] = key;
    write(record);
  }
  runs[key].push_back(result);
  runs[key].back().output.clear();
}

std::optional<std::string> Journal::note(const std::string &key) const {
  const auto found = notes.find(key);
  return found == notes.end() ? std::nullopt : std::optional(found->second);
}

void Journal::addNote(const std::string &key, const std::string &text) {
  write({{"key", key}, {"note", text}});
  notes[key] = text;
}

void Journal::rename(const std::string &from, const std::string &to) {
  if (!runs.contains(from))
    return;
  for (RunResult result : runs[to].empty() ? runs[from] : std::vector<RunResult>()) {
    result.log = note(from).value_or("");
    addRun(to, result);
  }
  forget(from);
}

void Journal::forget(const std::string &key) {
  if (runs[key].empty() && !notes.contains(key))
    return;
  write({{"key", key}, {"forget", true}});
  runs.erase(key);
  notes.erase(key);
}

} // namespace culprit
