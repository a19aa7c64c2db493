// Every NAME.log in cases/ must give what NAME.json says. Fields that it leaves out are free.

#include "log/Cases.h"
#include "report/ReportJson.h"

using namespace culprit;

namespace {

bool agrees(const Json &wanted, const Json &got) {
  for (const auto &[name, value] : wanted.items()) {
    const Json &actual = member(got, name.c_str());
    const bool same = name == "symbols" ? std::is_permutation(value.begin(), value.end(),
                                                              actual.begin(), actual.end())
                                        : value == actual;
    if (!same)
      return false;
  }
  return true;
}

} // namespace

TEST_CASE("each sample log gives its answer") {
  REQUIRE(caseNames().size() > 80);
  for (const std::string &name : caseNames()) {
    const Json wanted = Json::parse(readFile(casesDirectory() / (name + ".json")).value_or(""));
    ParsedLog log = parse(caseText(name));
    log.acceptBareError();
    Report report = {log.origin};
    for (const Failure &failure : log.failures)
      report.findings.push_back({failure});
    const Json got = toJson(report);
    INFO(name, ": ", dumpJson(got));
    CHECK(log.recognised);
    CHECK(agrees(member(wanted, "origin"), got["origin"]));
    CHECK(got["failures"].size() == wanted["failures"].size());
    for (const Json &failure : wanted["failures"])
      CHECK(std::any_of(got["failures"].begin(), got["failures"].end(),
                        [&](const Json &one) { return agrees(failure, one); }));
  }
}

TEST_CASE("text that is no CI output is not taken for a green log") {
  for (const char *text :
       {"", "\n\n", "Dear all,\nthe meeting moved.\n", "int main() { return 0; }\n",
        "{\"name\": \"package\"}", "<html><body>502 Bad Gateway</body></html>",
        "```\nsome code\n```\n<details><summary>More</summary></details>"}) {
    INFO(text);
    CHECK_FALSE(parse(text).recognised);
  }
}

TEST_CASE("the cmake command is read in each of its spellings") {
  const Strings wanted = {"-G", "Ninja", "-DLLVM_TARGETS_TO_BUILD=X86;ARM", "../llvm"};
  CHECK(
      parse(" argv: [b'cmake', b'-G', b'Ninja', b'-DLLVM_TARGETS_TO_BUILD=X86;ARM', b'../llvm']\n")
          .cmakeCommand == wanted);
  CHECK(
      parse("+ /usr/bin/cmake -G Ninja '-DLLVM_TARGETS_TO_BUILD=X86;ARM' ../llvm\n").cmakeCommand ==
      wanted);
  CHECK(parse("Running: cmake -G Ninja -DLLVM_TARGETS_TO_BUILD=X86;ARM ../llvm\n").cmakeCommand ==
        wanted);
  for (const char *shape : {" argv: b\"@\"\n", " argv: [b'bash', b'-ec', b\"@\"]\n"})
    CHECK(parse(replaceAll(shape, "@",
                           "cmake -E make_directory b && cd b && cmake -G Ninja "
                           "'-DLLVM_TARGETS_TO_BUILD=X86;ARM' ../llvm && ninja"))
              .cmakeCommand == wanted);
  CHECK(parse("+ cmake --build . --target check\n").cmakeCommand.empty());
}
