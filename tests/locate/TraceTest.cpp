#include "locate/Trace.h"
#include "Testing.h"

#include <fmt/format.h>

using namespace culprit;

namespace {

Strings namesIn(std::string_view text) {
  Strings names;
  for (const Definition &one : outlineOf(text))
    names.push_back(fmt::format("{}{} {}-{}", one.name, one.isFunction ? "()" : "", one.firstLine,
                                one.lastLine));
  return names;
}

} // namespace

TEST_CASE("an outline follows namespaces, classes and qualified names") {
  CHECK(namesIn(R"(namespace llvm {
namespace {
class LLVM_ABI Splitter final : public Base<int> {
public:
  Splitter(int N) : Count{N}, Other(1) { start(); }
  bool operator()(int) const { return true; }
  int Count = 0;
};
void helper() {}
} // namespace
} // namespace llvm
template <typename T, typename U = int>
std::function<void(int)> Outer::Inner<T>::make(struct Pair P) {
  return [] { if (true) { } };
})") == Strings{"Splitter::Splitter() 4-5", "Splitter::operator()() 6-6", "Splitter::Count 7-7",
                "llvm::helper() 9-9", "Inner::make() 12-15"});
}

TEST_CASE("an outline is not misled by braces in comments, strings and macros") {
  CHECK(namesIn(R"cpp(#define OPEN \
  {
// }
static const char *Text = "}" R"(")";
static cl::opt<bool> Flag("flag", cl::desc("{"));
static const int Table[] = {1, 2};
enum class Kind { A, B };
INITIALIZE_PASS(Foo, "foo", "", false, false)
char brace() { /* { */ return '}'; })cpp") ==
        Strings{"Text 4-4", "Flag 5-5", "Table 6-6", "Kind 7-7", "brace() 8-9"});
}

TEST_CASE("a function without a symbol ran if one that names it did") {
  const Trace trace("+_ZN4llvm6Module3runEv.cold\n-_ZN4llvm6Module4idleEv\n"
                    "+_ZN12_GLOBAL__N_14PassIiE5visitEv\n+_ZL5localv\n");
  CHECK(trace.functionsRun() == 3);
  CHECK(trace.functionsRunIn(R"(
static int deeper() { return 1; }
static int inlined() { return deeper(); }
static int unused() { return 2; }
static void local() {}
namespace { template <class T> struct Pass { void visit() {} }; }
void Module::idle() { unused(); }
void Module::run() { if (inlined()) idle(); })") ==
        Strings{"deeper", "inlined", "local", "Pass::visit", "Module::run"});
}
