// lit's --xunit-xml-output.

#include "log/containers/Containers.h"

#include "culprit/support/Error.h"
#include "log/Limits.h"
#include "log/Scanner.h"

#include <expat.h>
#include <fmt/format.h>

namespace culprit {
namespace {

class JUnitReader {
public:
  explicit JUnitReader(Collector &collector) : collector(collector) {
    XML_SetUserData(parser.get(), this);
    XML_SetElementHandler(
        parser.get(),
        [](void *self, const char *name, const char **attributes) {
          static_cast<JUnitReader *>(self)->onStart(name, attributes);
        },
        [](void *self, const char *name) { static_cast<JUnitReader *>(self)->onEnd(name); });
    XML_SetCharacterDataHandler(parser.get(), [](void *self, const char *text, int size) {
      static_cast<JUnitReader *>(self)->onText({text, static_cast<size_t>(size)});
    });
  }

  void read(const ByteSource &source) {
    bool wellFormed = true;
    bool started = false;
    for (std::string_view chunk = source(); wellFormed && !chunk.empty(); chunk = source()) {
      // Test output may hold bytes that XML forbids.
      std::string bytes(std::exchange(started, true) ? chunk
                                                     : chunk.substr(chunk.find("<testsuite")));
      std::ranges::replace_if(
          bytes, [](char c) { return c >= 0 && c < ' ' && !isIn(c, std::string_view("\t\n\r")); },
          '\x7f');
      wellFormed =
          XML_Parse(parser.get(), bytes.data(), static_cast<int>(bytes.size()), 0) == XML_STATUS_OK;
      flush();
    }
    if (open > limits::documentDepth)
      throw Error("the XML is nested more deeply than any result file; give lit's own output");
    collector.log.recognised = true;
    if (open == 0 && sawElement) {
      collector.log.progress.endResultFile();
      return;
    }
    collector.log.cut = true;
    collector.addNotice(
        fmt::format("The XML is cut or damaged at line {}; later tests are missing.",
                    XML_GetCurrentLineNumber(parser.get())));
    collector.addUnexplained("the result file ends before any failure");
    if (inFailure)
      scanTestOutput(test, "", restoreBytes(output), collector, /*complete=*/false);
  }

private:
  /// The parser reads Latin-1, so that no byte is invalid. This undoes its conversion to UTF-8.
  static std::string restoreBytes(std::string_view text) {
    std::string bytes;
    for (size_t index = 0; index < text.size(); ++index) {
      const auto lead = static_cast<unsigned char>(text[index]);
      if ((lead == 0xC2 || lead == 0xC3) && index + 1 < text.size())
        bytes += static_cast<char>((lead & 3) << 6 | (text[++index] & 0x3F));
      else
        bytes += lead == 0x7F ? '\x1b' : text[index];
    }
    return bytes;
  }

  static std::string attribute(const char **attributes, std::string_view name) {
    for (; *attributes != nullptr; attributes += 2)
      if (name == attributes[0])
        return restoreBytes(attributes[1]);
    return "";
  }

  void onStart(std::string_view element, const char **attributes) {
    sawElement = true;
    if (++open > limits::documentDepth)
      XML_StopParser(parser.get(), XML_FALSE);
    if (element == "testcase") {
      test = testNameFromJUnit(attribute(attributes, "classname") + "/" +
                               attribute(attributes, "name"));
    } else if (element == "failure" || element == "error") {
      inFailure = true;
      output.clear();
    } else if (element == "skipped") {
      collector.log.progress.addResult(test, "SKIPPED");
    }
  }

  void onText(std::string_view text) {
    if (inFailure && output.size() < limits::inMemoryBytes)
      output += text;
  }

  void onEnd(std::string_view element) {
    if (open <= limits::documentDepth)
      --open;
    if ((element == "failure" || element == "error") && std::exchange(inFailure, false))
      finished.emplace_back(test, restoreBytes(output));
  }

  /// Outside the parser's callbacks, which nothing may throw through.
  void flush() {
    for (const auto &[name, text] : std::exchange(finished, {}))
      scanTestOutput(name, "", text, collector);
  }

  Collector &collector;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser{XML_ParserCreate("ISO-8859-1"),
                                                                 XML_ParserFree};
  std::vector<std::pair<std::string, std::string>> finished;
  std::string test;
  std::string output;
  int open = 0;
  bool sawElement = false;
  bool inFailure = false;
};

bool isJUnit(std::string_view head) {
  // A title or a code fence may stand above it.
  static const Regex start(R"(^(?:[^<\n]*\n){0,4}\s*(?:<\?xml[^>]*>\s*)?<testsuites?[ >])");
  return start.matches(head);
}

void readJUnit(const ByteSource &source, Collector &collector, int /*depth*/) {
  JUnitReader(collector).read(source);
}

} // namespace

const Container junitContainer = {isJUnit, readJUnit};

} // namespace culprit
