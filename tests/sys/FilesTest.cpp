#include "sys/Files.h"
#include "Testing.h"
#include "culprit/support/Error.h"

using namespace culprit;

TEST_CASE("a file gives back every byte that was written and appended") {
  const TemporaryDirectory folder;
  const fs::path file = folder.path() / "new folder" / "file";
  const std::string bytes(100'000, '\0');
  writeFile(file, "");
  CHECK(readFile(file) == "");
  writeFile(file, bytes);
  appendDurably(file, "\r\n\xFF");
  CHECK(readFile(file) == bytes + "\r\n\xFF");
  CHECK_FALSE(readFile(folder.path()).has_value());
  CHECK_FALSE(readFile(folder.path() / "missing").has_value());
}

TEST_CASE("a full disk is the machine's trouble") {
  CHECK_THROWS_AS(appendDurably("/dev/full", "text"), MachineTrouble);
}
