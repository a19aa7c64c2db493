// These run under the sanitizers too, which see what a C library's objects leak.

#include "log/Cases.h"

#include <fmt/format.h>

using namespace culprit;
using namespace std::literals;

namespace {

std::string widened(std::string_view ascii, size_t width) {
  std::string wide = "\xFF\xFE\0\0"s.substr(0, width);
  for (const char c : ascii)
    wide.append(1, c).append(width - 1, '\0');
  return wide;
}

} // namespace

TEST_CASE("an e-mail's parts are decoded, also those of a forwarded message") {
  const ParsedLog log = parse("From bot@example.org Mon Apr 13 04:47:38 2026\n"
                              "Subject: =?UTF-8?Q?Caf=C3=A9_=28PR_?=\n =?UTF-8?B?IzQyKQ==?=\n"
                              "Content-Type: multipart/mixed;\n boundary=\"cut\"\n\n"
                              "--cut\nContent-Type: text/plain; charset=iso-8859-1\n"
                              "Content-Transfer-Encoding: quoted-printable\n\n"
                              "/b/llvm/lib/IR/X.cpp:3:1: err=\nor: no caf=E9\n"
                              "--cut\nContent-Type: message/rfc822\n\n"
                              "Content-Transfer-Encoding: base64\n\n"
                              "RkFJTDogTExWTSA6OiBhLmxsICgxIG9mIDEpCg==\n"
                              "--cut\nContent-Type: text/plain; charset=unheard-of\n\n"
                              "--cut--\n");
  CHECK(log.origin.pullRequest == 42);
  REQUIRE(log.failures.size() == 2);
  CHECK(log.failures[0].message == "no caf\u00E9");
  CHECK(log.failures[1].test == "LLVM :: a.ll");
}

TEST_CASE("wide text is read by its byte order mark, even where it is long, damaged or cut") {
  std::string text;
  for (int number = 0; number < 6000; ++number)
    text += fmt::format("[{0}/6000] Building CXX object lib/CMakeFiles/{0}.cpp.o\n", number);
  text += caseText("link-lld-elf") + "\n";
  const Strings wanted = essenceOf(parse(text));
  REQUIRE(wanted.size() == 2);
  CHECK(essenceOf(parse(widened(text, 4))) == wanted);
  const std::string halfAPair = "\x00\xD8"s;
  CHECK(essenceOf(parse(widened(text, 2).insert(100, halfAPair) + "x")) == wanted);
  CHECK_FALSE(parse(widened(text, 2).substr(2)).recognised);
}
