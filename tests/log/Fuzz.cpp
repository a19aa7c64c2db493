// libFuzzer's entry point for the parsers of logs, envelopes and RUN lines.

#include "culprit/report/Render.h"
#include "culprit/support/Error.h"
#include "locate/LitTest.h"
#include "log/LogReader.h"

using namespace culprit;

extern "C" int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  static const Rules rules = Rules::load();
  const std::string_view text(bytes, size);
  const LitTest test = LitTest::parse("llvm/test/x.ll", std::string(text));
  test.backends(rules);
  test.namedFiles();
  try {
    Report report;
    for (const Failure &failure : parseLog(text, rules).failures) {
      if (!failure.signature.compatibleWith(Signature::parse(failure.signature.str())))
        std::abort();
      report.findings.push_back({failure});
    }
    if (contains(render(report, ReportFormat::Text), "\x1b"))
      std::abort();
  } catch (const Error &) {
    return 0; // a refusal is a right answer
  }
  return 0;
}
