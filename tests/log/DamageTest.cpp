#include "culprit/support/Error.h"
#include "log/Cases.h"
#include "log/TerminalWraps.h"

#include <fmt/format.h>

#include <random>

using namespace culprit;

namespace {

using Random = std::mt19937;
using LineDamage = std::function<std::string(std::string_view, Random &)>;

bool isStructured(const std::string &name) {
  return name.starts_with("json") || name.starts_with("xunit");
}

std::string damageLines(const std::string &text, const LineDamage &damage, unsigned seed) {
  Random random(seed);
  std::string damaged;
  for (const std::string_view line : splitLines(text))
    damaged += damage(line, random);
  return damaged;
}

LineDamage prefixed(const std::function<std::string(Random &)> &prefix) {
  return [prefix](std::string_view line, Random &random) {
    return fmt::format("{}{}\n", prefix(random), line);
  };
}

LineDamage wrapped(const char *before, const char *after) {
  return
      [=](std::string_view line, Random &) { return fmt::format("{}{}{}", before, line, after); };
}

std::string toUtf16(std::string_view text, bool bigEndian) {
  std::string wide;
  const auto add = [&](unsigned unit) {
    wide += static_cast<char>(bigEndian ? unit >> 8 : unit & 0xFF);
    wide += static_cast<char>(bigEndian ? unit & 0xFF : unit >> 8);
  };
  add(0xFEFF);
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned unit = static_cast<unsigned char>(text[at]);
    const int following = (unit >= 0xC0 ? 1 : 0) + (unit >= 0xE0 ? 1 : 0);
    unit &= following == 0 ? 0xFF : 0x3F >> following;
    for (int count = 0; count < following; ++count)
      unit = unit << 6 | (text[++at] & 0x3F);
    add(unit);
  }
  return wide;
}

void checkSurvives(bool structuredToo,
                   const std::function<std::string(const std::string &, unsigned)> &damage) {
  unsigned seed = 0;
  for (const std::string &name : caseNames()) {
    INFO(name);
    if (structuredToo || !isStructured(name))
      CHECK(essenceOf(parse(damage(caseText(name), ++seed))) == essenceOf(parse(caseText(name))));
  }
}

void checkSurvivesLines(bool structuredToo, const LineDamage &damage) {
  checkSurvives(structuredToo, [&](const std::string &text, unsigned seed) {
    return damageLines(text, damage, seed);
  });
}

} // namespace

TEST_CASE("a result survives no-break spaces") {
  checkSurvives(false,
                [](const std::string &text, unsigned) { return replaceAll(text, " ", "\u00A0"); });
}

TEST_CASE("a result survives other line ends and spacing") {
  for (const char *end : {"\r\n", "\r", "\r\r\n", "  \n", "\t\r\n"})
    checkSurvivesLines(true, wrapped("", end));
  checkSurvivesLines(true, wrapped("    ", "\n"));
}

TEST_CASE("a result survives quoting") {
  for (const char *quote : {"> ", "> > ", ">> "})
    checkSurvivesLines(false, wrapped(quote, "\n"));
}

TEST_CASE("a result survives timestamps") {
  const auto time = [](Random &random) {
    return fmt::format("{:02}:{:02}:{:02}", random() % 24, random() % 60, random() % 60);
  };
  for (const char *shape :
       {"2026-04-13T{}.1366041Z ", "{}  ", "[2026-04-13T{}.123Z] ", "[{}] ", "2026-04-13 {},5 ",
        "Build and Test Linux\tBuild and Test\t2026-04-13T{}.1366041Z "})
    checkSurvivesLines(false, prefixed([&](Random &random) {
                         return fmt::format(fmt::runtime(shape), time(random));
                       }));
}

TEST_CASE("a prefix that culprit does not know is learned from the log") {
  const LineDamage docker = prefixed(
      [](Random &random) { return fmt::format("#12 {}.{} ", random() % 900, random() % 10); });
  for (const char *name : {"fc-notfound-attributor-lit22-int", "link-undefined-lld-ninja",
                           "mixed-every-status-lit22-int", "build-gcc-werror-ninja",
                           "crash-darwin-assertion", "configure-green-dragon"}) {
    INFO(name);
    for (const LineDamage &damage : {docker, wrapped("llvm-19.1.7> ", "\n"),
                                     wrapped("builder-1  | ", "\n"), wrapped("3: ", "\n")})
      CHECK(essenceOf(parse(damageLines(caseText(name), damage, 1))) ==
            essenceOf(parse(caseText(name))));
  }
}

TEST_CASE("a result survives colours, entities and stray bytes") {
  checkSurvivesLines(false, [](std::string_view line, Random &random) {
    const size_t at = contains(line, "\x1b") ? 0 : random() % (line.size() + 1);
    return fmt::format("{}\x1b[0;1;3{}m{}\x1b[0m\x1b[K\n", line.substr(0, at), random() % 8,
                       line.substr(at));
  });
  checkSurvivesLines(false, [](std::string_view line, Random &) {
    std::string escaped(line);
    for (const auto &[plain, entity] :
         {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&#x27;"}})
      escaped = replaceAll(escaped, plain, entity);
    return escaped + "\n";
  });
  checkSurvivesLines(false, [](std::string_view line, Random &) {
    return std::string(line) + (contains(line, "Building CXX") || line.starts_with("Input file")
                                    ? " \xFF\xC3(\n"
                                    : "\n");
  });
}

TEST_CASE("a result survives how the file was saved") {
  checkSurvives(true, [](const std::string &text, unsigned) { return "\xEF\xBB\xBF" + text; });
  checkSurvives(true, [](const std::string &text, unsigned) {
    return "Log of last night's build\n\n" + text + "\n\n";
  });
  checkSurvives(
      true, [](const std::string &text, unsigned seed) { return toUtf16(text, seed % 2 == 0); });
}

TEST_CASE("a log that is cut at either end gives a compatible failure, or says what is missing") {
  Random random(7);
  for (const std::string &name : caseNames()) {
    const std::string text = caseText(name);
    const ParsedLog whole = parse(text);
    for (int round = 0; round < 12; ++round) {
      const size_t at = random() % text.size();
      const bool head = round % 2 == 0;
      const size_t nextLine = text.find('\n', at) + 1;
      const ParsedLog part = parse(head ? text.substr(0, at) : text.substr(nextLine));
      for (const Failure &failure :
           whole.failures.empty() || !head ? std::vector<Failure>() : part.failures) {
        INFO(name, " cut at ", at, ": ", failure.signature.str(), " against ",
             whole.failures[0].signature.str());
        const bool matches = std::ranges::any_of(whole.failures, [&](const Failure &full) {
          return full.signature.compatibleWith(failure.signature);
        });
        CHECK((matches || failure.kind == FailureKind::Infra ||
               (failure.cut && !part.notices.empty())));
      }
      INFO(name, " cut at ", at);
      // Whatever is left of a failed test's output must not read as a green log.
      if (!head && whole.failures.size() == 1 && contains(text.substr(nextLine), "Failed Tests ("))
        CHECK(part.failures.size() == 1);
    }
  }
}

TEST_CASE("no prefix of a log breaks the parser") {
  for (const char *name : {"crash-verifier-windows-old-shell-crlf",
                           "premerge-build-failed-lld-link", "compile-gcc7-email"}) {
    const std::string text = caseText(name);
    for (size_t size = 0; size < text.size(); ++size)
      CHECK(parse(text.substr(0, size)).failures.size() <= 1);
  }
  for (const std::string &name : caseNames()) {
    const std::string text = caseText(name);
    for (size_t size = 0; size < text.size(); size += 97)
      CHECK_NOTHROW(parse(text.substr(0, size)));
  }
}

TEST_CASE("a result survives the line breaks of a terminal") {
  for (const char *name : {"fc-notfound-attributor-lit22-int", "build-gcc-werror-ninja",
                           "gtest-sharded-lit16", "crash-llc-segfault-lit19-bash"}) {
    for (const size_t width : {80, 97}) {
      const LineDamage fold = [&](std::string_view line, Random &) {
        std::string folded;
        size_t column = 0;
        for (const char c : line) {
          const bool startsCharacter = (c & 0xC0) != 0x80;
          if (startsCharacter && column > 0 && column % width == 0)
            folded += '\n';
          column += startsCharacter ? 1 : 0;
          folded += c;
        }
        return folded + "\n";
      };
      INFO(std::string(name), " at ", width);
      CHECK(essenceOf(parse(damageLines(caseText(name), fold, 1))) ==
            essenceOf(parse(caseText(name))));
    }
  }
}

TEST_CASE("lines that merely have one length are not joined") {
  for (const std::string &name : caseNames())
    CHECK_MESSAGE(withoutTerminalWraps(caseText(name)) == caseText(name), name);
}
