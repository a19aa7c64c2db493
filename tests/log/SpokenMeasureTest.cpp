#include "log/Cases.h"

using namespace culprit;

TEST_CASE("a report of a number that got worse names the measure") {
  for (const auto &[text, measure] : std::initializer_list<std::pair<const char *, const char *>>{
           {"Our kernel went from 64 to 97 VGPRs, and its occupancy fell.", "vgprs"},
           {"Regression in LLVM 19\n\nold:\n; NumSgprs: 40\nnew:\n; NumSgprs: 88\n", "sgprs"},
           {"AGPR usage: 0 -> 32", "agprs"},
           {"gemm now needs 96 bytes of scratch memory.", "scratch"},
           {"The LDS usage doubled.", "lds"},
           {"It has 64 VGPRs.\nOccupancy dropped from 8 to 5.", "occupancy"},
           {"More VGPR spills since the update", "spills"},
           {"[RISCV] Code size regression at -Oz", "code-size"},
           {"Our binary is 12% larger with clang 19.", "code-size"},
           {"Compile-time regression in SLP", "time"},
           {"This file takes three times longer to compile.", "time"},
           {"clang 19 got much slower on this file", "time"},
           {"Peak memory grew to 9 GB when we built from scratch.", "memory"}})
    CHECK_MESSAGE(parse(text).measure == measure, std::string(text));
}

TEST_CASE("a word in a log or in other talk names no measure") {
  for (const char *text :
       {"How many VGPRs does gfx942 have?", "We now build from scratch.",
        "[1/2] Running the LLVM regression tests\nPASS: LLVM :: more spills.ll (1 of 1)\n",
        "See test/spill-regression.ll for more.",
        "More VGPRs than before, and then:\nLLVM ERROR: Cannot select: t5\n"})
    CHECK_MESSAGE(parse(text).measure.empty(), std::string(text));
  for (const std::string &name : caseNames())
    CHECK_MESSAGE(parse(caseText(name)).measure.empty(), name);
}
