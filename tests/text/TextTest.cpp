#include "Testing.h"
#include "model/CMakeSettings.h"
#include "sys/Process.h"
#include "text/Display.h"
#include "text/ShellWords.h"

using namespace culprit;

TEST_CASE("shell lines split at operators, whatever the spacing and quoting") {
  using Commands = std::vector<Strings>;
  CHECK(splitCommands("opt -S <%s 2>&1|FileCheck %s") ==
        Commands{{"opt", "-S"}, {"FileCheck", "%s"}});
  CHECK(splitCommands(R"(a 'x|y' "p \"q\"" && b > out; c)") ==
        Commands{{"a", "x|y", "p \"q\""}, {"b"}, {"c"}});
  CHECK(splitCommands(R"(c:\b\opt.exe 'C:\t\x.ll')") ==
        Commands{{R"(c:\b\opt.exe)", R"(C:\t\x.ll)"}});
  CHECK(splitCommands("a 'unclosed") == Commands{{"a", "unclosed"}});
  CHECK(programName(R"(c:\b\opt.exe)") == "opt");
}

TEST_CASE("a quoted command gives a shell the same arguments back") {
  const std::string awkward = "it's $HOME; `x` \"y\" \\ *";
  CHECK(run({.arguments = {"sh", "-c", shellJoin({"printf", "%s|", awkward, ""})}}).output ==
        awkward + "||");
}

TEST_CASE("text for a terminal has no controls and no invalid UTF-8") {
  CHECK(printable("a\x1b[2J\xFF\xC2\x9B\tb\xC3\xA9\n") == "a\uFFFD[2J\uFFFD\\u009B\tb\u00e9\n");
  CHECK(shorten("ab\u00e9\u00e9\u00e9", 6) == "ab...");
}

TEST_CASE("paths fold their dots and slashes") {
  CHECK(normalPath(R"(a\b/./c/../d)") == "a/b/d");
  CHECK(normalPath("../a") == "../a");
  CHECK(isUnder("a/b/c", "a/b"));
  CHECK_FALSE(isUnder("a/bc", "a/b"));
}

TEST_CASE("paths come apart and join again") {
  CHECK(dirName("a/b/c.tar.gz") == "a/b");
  CHECK(baseName("a/b/c.tar.gz") == "c.tar.gz");
  CHECK(stem("a/b/c.tar.gz") == "c.tar");
  CHECK(extension("a/b/c.tar.gz") == ".gz");
  CHECK(extension("a.b/c").empty());
  CHECK(dirName("a").empty());
  CHECK(baseName("").empty());
  CHECK(normalPath("./").empty());
  CHECK(Strings{joinPath("a", "b"), joinPath("", "b"), joinPath("a", "")} ==
        Strings{"a/b", "b", "a"});
}

TEST_CASE("splitting drops empty words and keeps empty lines") {
  CHECK(split(",a;,b,", ",;") == Strings{"a", "b"});
  CHECK(splitLines("a\r\n\nb\n") == std::vector<std::string_view>{"a", "", "b"});
  CHECK(trim(" \t a b\r\n") == "a b");
  CHECK(trim(" \n").empty());
  CHECK(replaceAll("aaxaa", "aa", "b") == "bxb");
  CHECK(replaceAll("a", "", "b") == "a");
}

TEST_CASE("digests are those of commit 9a0ff6e, whose folders and keys they name") {
  CHECK(digest({"http://127.0.0.1:37065/"}) == "b149be0b9f7404fd");
  CHECK(digest({"http://127.0.0.1:59281/"}) == "8efd158caed31541");
  CHECK(digest({"ab", "", std::string(300, 'c')}) == "3083d0e6ac5acb93");
}

TEST_CASE("the last CMake setting wins, in any spelling") {
  const Strings arguments = {"-DA=1", "-Wdev", "-DB:STRING='x;y'", "-DA:BOOL=OFF"};
  CHECK(settingOf(arguments, "B") == "x;y");
  CHECK(withoutOverridden(arguments) == Strings{"-DA:BOOL=OFF", "-Wdev", "-DB:STRING='x;y'"});
  CHECK(extendedSetting(arguments, "B", "z") == "-DB=x;y;z");
}
