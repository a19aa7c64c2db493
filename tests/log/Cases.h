#pragma once

#include "Testing.h"
#include "log/LogReader.h"

#include <set>

namespace culprit {

inline fs::path casesDirectory() { return fs::path(TESTS_DIRECTORY) / "log" / "cases"; }

inline std::string caseText(const std::string &name) {
  return readFile(casesDirectory() / (name + ".log")).value_or("");
}

inline Strings caseNames() {
  std::set<std::string> names;
  for (const auto &entry : fs::directory_iterator(casesDirectory()))
    names.insert(entry.path().stem());
  return {names.begin(), names.end()};
}

inline ParsedLog parse(std::string_view text) { return parseLog(text, defaultRules()); }

/// What must survive damage: a line for the origin, and one for each failure.
inline Strings essenceOf(const ParsedLog &log) {
  const Origin &origin = log.origin;
  Strings lines = {
      join({origin.builder, origin.worker, origin.url, std::to_string(origin.pullRequest)}, " ")};
  for (const Failure &failure : log.failures)
    lines.push_back(join({std::string(nameOf(failure.kind)), failure.test, failure.file,
                          std::to_string(failure.line), failure.target, join(failure.symbols, ";"),
                          failure.signature.str()},
                         " "));
  return lines;
}

} // namespace culprit
