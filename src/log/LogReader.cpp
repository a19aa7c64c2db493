#include "log/LogReader.h"

#include "log/Scanner.h"
#include "log/containers/Containers.h"

namespace culprit {

void ParsedLog::acceptBareError() {
  if (recognised || !bareError)
    return;
  failures.push_back(*bareError);
  recognised = true;
}

struct LogReader::State {
  Collector collector;
};

LogReader::LogReader(const Rules &rules, const std::string &sourceRoot)
    : state(new State{Collector({rules, sourceRoot})}) {}

LogReader::~LogReader() = default;

void LogReader::watch(const Strings &tests) { state->collector.log.progress.watch(tests); }

void LogReader::read(const ByteSource &source) { readAnyContainer(source, state->collector, 0); }

void LogReader::readTest(const std::string &test, const std::string &code,
                         std::string_view output) {
  scanTestOutput(test, code, output, state->collector);
}

ParsedLog LogReader::finish() { return state->collector.finish(); }

ParsedLog parseLog(std::string_view text, const Rules &rules, const std::string &sourceRoot) {
  LogReader reader(rules, sourceRoot);
  reader.read(bytesOf(text));
  return reader.finish();
}

} // namespace culprit
