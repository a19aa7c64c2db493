#include "log/Limits.h"
#include "culprit/support/Error.h"
#include "log/Cases.h"

#include <fmt/format.h>
#include <zlib.h>

using namespace culprit;

namespace {

std::string gzip(std::string text) {
  z_stream stream = {};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef *>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef *>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

bool mentions(const ParsedLog &log, std::string_view words) {
  return contains(join(log.notices, "\n"), words);
}

} // namespace

TEST_CASE("a gzipped log reads as the log, and a cut one says so") {
  std::string text = caseText("mixed-every-status-lit22-int");
  CHECK(essenceOf(parse(gzip(text))) == essenceOf(parse(text)));
  for (int number = 0; number < 20'000; ++number)
    text += fmt::format("PASS: LLVM :: {}.ll ({} of 20000)\n", digest({std::to_string(number)}),
                        number);
  const std::string packed = gzip(text);
  const ParsedLog cut = parse(packed.substr(0, packed.size() - 1000));
  CHECK(cut.failures.size() == 7);
  CHECK(mentions(cut, "archive is damaged"));
}

TEST_CASE("deep nesting is refused") {
  CHECK_THROWS_AS(parse("{\"tests\": " + std::string(100'000, '[')), Error);
  CHECK_THROWS_AS(parse("<testsuites>" + replaceAll(std::string(1000, 'x'), "x", "<a>")), Error);
  std::string mail = caseText("compile-gcc7-email");
  for (int depth = 0; depth <= limits::containerDepth; ++depth)
    mail.insert(0, "Content-Transfer-Encoding: 8bit\n\n");
  CHECK_THROWS_AS(parse(mail), Error);
}

TEST_CASE("a very long line is cut, and what follows it is read") {
  const ParsedLog log = parse(
      join({std::string(3 * limits::lineLength, 'x'), caseText("build-gcc-werror-ninja")}, "\n"));
  CHECK(log.failures.size() == 1);
  CHECK(mentions(log, "Lines longer than"));
}

TEST_CASE("the error at the end of a huge output is found") {
  const std::string chatter =
      replaceAll(std::string(12'000, '\n'), "\n", join({std::string(1000, 'x'), ""}, "\n"));
  const ParsedLog log = parse(replaceAll(caseText("crash-darwin-assertion"), "Assertion failed",
                                         chatter + "Assertion failed"));
  REQUIRE(log.failures.size() == 1);
  CHECK(log.failures[0].line == 3427);
  CHECK(mentions(log, "only the start and the end"));
}

TEST_CASE("only so many failures are kept") {
  std::string text;
  for (size_t number = 0; number < limits::failures + 10; ++number)
    text += fmt::format("FAIL: LLVM :: {0}.ll ({0} of 99999)\n", number);
  const ParsedLog log = parse(text);
  CHECK(log.failures.size() == limits::failures);
  CHECK(mentions(log, "more failures than are kept"));
}
