#include "experiment/OldFileCheck.h"
#include "Testing.h"
#include "log/RunOutputs.h"
#include "sys/Process.h"

using namespace culprit;

TEST_CASE("the tool's output is captured although FileCheck cannot dump its input") {
  const TemporaryDirectory build;
  const fs::path program = build.path() / "bin/FileCheck";
  const std::string old = "#!/bin/sh\n# check-prefix\n"
                          "grep -q \"$1\" || { echo 'error: not found' >&2; exit 1; }\n";
  writeFile(program, old);
  fs::permissions(program, fs::perms::owner_all);
  makeFileCheckDump(build.path(), true);
  const ProcessResult result =
      run({.arguments = {"sh", "-c", R"(echo add | "$0" add && printf 'sub\nret' | "$0" mul)",
                         program}});
  CHECK_FALSE(result.succeeded());
  const auto outputs = outputsByRunLine(result.errors, defaultRules());
  REQUIRE(outputs.size() == 2);
  CHECK(outputs[0].text == "add\n");
  CHECK(outputs[1].text == "sub\nret\n");
  makeFileCheckDump(build.path(), false);
  CHECK(readFile(program) == old);
}
