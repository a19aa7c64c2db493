#include "triage/Reproduce.h"

#include "build/LlvmSettings.h"
#include "build/Targets.h"
#include "text/Display.h"

namespace culprit {

std::string reproductionCommand(const Failure &failure, const LitTest &test,
                                const BotConfiguration &bot, const Tree *tree, const Rules &rules) {
  // No build is there to ask, so a target is whatever is named like one of LLVM's.
  static const Regex likelyTarget(
      R"(^(?:opt|llc|lli|lld|not|count|FileCheck|split-file|yaml2obj|obj2yaml|)"
      R"(dsymutil|bugpoint|bbc|tco|(?:llvm|clang|mlir|flang|fir|lldb|check)[\w-]*)$)");
  const auto check = checkFor(failure, tree, rules);
  if (!check)
    return "";
  if (tree != nullptr && !tree->isLlvmProject())
    return check->runsTest()
               ? shellJoin({"culprit", "probe", "--test",
                            check->kind == Check::Kind::LitTest ? check->path : failure.test})
               : "";

  Strings configure = {"cmake", "-G", "Ninja", "-S", "llvm", "-B", "build"};
  append(configure, llvmSettings({{*check, test}}, bot, tree, rules));
  Strings steps = {shellJoin(configure)};
  Strings build = {"ninja", "-C", "build"};
  if (check->kind == Check::Kind::LitTest) {
    const LitTest whole = test.text.empty() ? test : LitTest::parse(test.path, test.text);
    const Suite *suite = rules.suiteOf(check->path);
    append(build, targetsFor(whole, rules,
                             [&](const std::string &name) { return likelyTarget.matches(name); }));
    if (whole.commands.empty() && suite != nullptr)
      addOnce(build, suite->everything);
    append(steps, {shellJoin(build), shellJoin({"build/bin/llvm-lit", "-v", check->path})});
  } else if (check->kind != Check::Kind::Configure) {
    addOnce(build, check->target);
    steps.push_back(shellJoin(build));
  }
  if (const Suite *suite = rules.suiteOf(check->path);
      check->kind == Check::Kind::UnitTest && suite != nullptr)
    steps.push_back(
        shellJoin({joinPath("build/" + suite->build + check->path.substr(suite->directory.size()),
                            check->target),
                   "--gtest_filter=" + check->filter}));
  return join(steps, " && ");
}

} // namespace culprit
