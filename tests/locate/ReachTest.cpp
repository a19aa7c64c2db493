// Which edits a run is seen to use.

#include "Testing.h"
#include "locate/Trace.h"

using namespace culprit;

namespace {

/// Module::run ran. Module::idle and all of Printer did not.
Trace traceOfModule() {
  return Trace("+_ZN4llvm6Module3runEv\n-_ZN4llvm6Module4idleEv\n-_ZN4llvm7Printer5printEv\n");
}

constexpr auto sourceOfModule = R"(
static int Limit = 1;
void Module::idle() { use(Spare, 2); }
void Module::run() { use(Limit, Slack, Width, inlined(), MARGIN, Kind::A, 3); }
)";

constexpr auto headerOfModule = R"(
#define MARGIN 4
constexpr int Slack = 5;
constexpr int Spare = 6;
enum class Kind {
  A,
  Z
};
inline int inlined() { return 7; }
class Module {
  void idle() { use(8); }
};
class Printer {
  int Width = 9;
};
)";

bool headerEditReaches(const std::string &from, const std::string &to) {
  const Trace trace = traceOfModule();
  return trace.isReachedBy(
      headerOfModule, replaceAll(headerOfModule, from, to),
      [&](std::string_view name) { return trace.ranMentionOf(name, sourceOfModule); });
}

bool sourceEditReaches(const std::string &from, const std::string &to) {
  return traceOfModule().isReachedBy(sourceOfModule, replaceAll(sourceOfModule, from, to), nullptr);
}

} // namespace

TEST_CASE("an edit to a .cpp file reaches a run through a function that ran, or through data") {
  CHECK(sourceEditReaches("3", "0"));
  CHECK(sourceEditReaches("Limit = 1", "Limit = 0"));
  CHECK_FALSE(sourceEditReaches("2", "0"));
  CHECK_FALSE(sourceEditReaches("static int", "void Module::run(int) {}\nstatic int"));
}

TEST_CASE("an edit to a header reaches a run if a function that ran names what it changes") {
  CHECK(headerEditReaches("4", "0"));
  CHECK(headerEditReaches("5", "0"));
  CHECK(headerEditReaches("7", "0"));
  CHECK_FALSE(headerEditReaches("6", "0"));
  CHECK_FALSE(headerEditReaches("8", "0"));
  CHECK_FALSE(headerEditReaches("9", "0"));
}

TEST_CASE("what a header only gains reaches a run only as an override in a class that ran") {
  CHECK_FALSE(headerEditReaches("  Z", "  B,\n  Z"));
  CHECK_FALSE(headerEditReaches("Module {", "Module {\n  void more();"));
  CHECK(headerEditReaches("Module {", "Module {\n  void more() override;"));
  CHECK_FALSE(headerEditReaches("Printer {", "Printer {\n  void more() override;"));
}

TEST_CASE("a new macro may change a run only where something is waiting for it") {
  const auto mayMatter = [](const std::string &from, const std::string &to) {
    return traceOfModule().mayBeChangedBy(headerOfModule, replaceAll(headerOfModule, from, to),
                                          /*isHeader=*/true,
                                          [](std::string_view name) { return name != "AWAITED"; });
  };
  CHECK_FALSE(mayMatter("class Module", "#define RESERVED 1\nclass Module"));
  CHECK(mayMatter("class Module", "#define AWAITED 1\nclass Module"));
  CHECK(mayMatter("class Module", "#define Slack 0\nclass Module"));
  CHECK(mayMatter("MARGIN 4", "MARGIN 0"));
  const std::string user = "#include <cassert>\n";
  CHECK(Trace().mayBeChangedBy(user, "#define NDEBUG\n" + user, /*isHeader=*/false,
                               [](std::string_view) { return true; }));
}
