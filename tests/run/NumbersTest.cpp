#include "run/Numbers.h"

#include "Testing.h"
#include "sys/Files.h"

using namespace culprit;

namespace {

std::string outputOfLlc(const std::string &release) {
  return readFile(TESTS_DIRECTORY "/run/outputs/llc-" + release + ".s").value();
}

Numbers numbersOfText(const std::string &text) {
  return numbersIn({text}, "vgprs", defaultRules());
}

} // namespace

TEST_CASE("the measures are read from what llc 15, 19 and 22 print") {
  for (const std::string release : {"15", "19", "22"}) {
    CAPTURE(release);
    Numbers numbers = numbersOfText(outputOfLlc(release));
    using ByFunction = std::map<std::string, double>;
    CHECK(
        (numbers["vgprs"] == ByFunction{{"leaf", 41}, {"wide", 97}, {"spills", 1}, {"calls", 41}}));
    CHECK((numbers["spills"] == ByFunction{{"leaf", 0}, {"wide", 0}, {"spills", 1}, {"calls", 0}}));
    CHECK((numbers["occupancy"] == ByFunction{{"wide", 4}, {"spills", 7}, {"calls", 8}}));
    CHECK(numbers["sgprs"]["wide"] == (release == "15" ? 21 : 25));
    CHECK(numbers["agprs"]["wide"] == 4);
    CHECK(numbers["lds"]["wide"] == 256);
    CHECK(numbers["scratch"]["calls"] == (release == "15" ? 16384 : 0));
    CHECK(numbers["code-size"]["spills"] == 36);
  }
}

TEST_CASE("a function that is printed twice keeps both numbers") {
  Numbers numbers = numbersOfText(outputOfLlc("15") + replaceAll(outputOfLlc("22"), "\n", "\r\n"));
  CHECK(numbers["sgprs"]["wide"] == 21);
  CHECK(numbers["sgprs"]["wide (2)"] == 25);
}

TEST_CASE("an expression in a comment is no number, and the metadata's is taken") {
  Numbers numbers = numbersOfText(
      replaceAll(outputOfLlc("22"), "; NumVgprs: 41", "; NumVgprs: max(41, amdgpu.max_num_vgpr)"));
  CHECK(numbers["vgprs"]["calls"] == 45);
  CHECK(!numbers["vgprs"].contains("leaf"));
}

TEST_CASE("output without a measure has no number, and never 0") {
  CHECK(numbersOfText("").empty());
  CHECK(numbersOfText("\t.globl f # -- Begin function f\nf:\n\tretq\n\177ELF\2\1 cut").empty());
  CHECK(!lastNumberIn("gfx942 on x86-64\n"));
}

TEST_CASE("the printed number is the last one that is no part of a name") {
  CHECK(lastNumberIn("3 runs\ntook 12.5ms on gfx942\n\n") == 12.5);
  CHECK(lastNumberIn("instructions: 1,234,567.") == 1234567);
  CHECK(lastNumberIn("delta=-4e-2") == -0.04);
  CHECK(lastNumberIn("sizes 10,20") == 20);
  CHECK(lastNumberIn("0") == 0);
}
