#include "build/UserBuild.h"
#include "Testing.h"

using namespace culprit;

TEST_CASE("only whole leading folders of a path are moved, and each path once") {
  const Moves moves = {{"/src", "/w/src"}, {"/src/build", "/w/b"}};
  CHECK(movePaths("c++ -I/src/llvm -I/src/build/include -DX=\"/src\" /src/a.cpp;/src", moves) ==
        "c++ -I/w/src/llvm -I/w/b/include -DX=\"/w/src\" /w/src/a.cpp;/w/src");
  CHECK(movePaths("/usr/src/a /src2/a /src/build-x", moves) == "/usr/src/a /src2/a /w/src/build-x");
}
