// Compiles one source file. The output has a line for each symbol that it needs.

#include "run/Check.h"

#include "run/TestRunner.h"

namespace culprit {
namespace {

void needsOfSymbols(const Check &check, const TestReader & /*read*/, const Rules & /*rules*/,
                    Needs &needs) {
  needs.targets = [check](const TargetExists &, const BuildSite &site, bool) {
    const std::string object = objectOf(site, check.path);
    return object.empty() ? std::nullopt : std::optional(Strings{object});
  };
}

RunResult listSymbols(const Check &check, const TestRunner &runner) {
  return {.kind = RunResult::Kind::Passed,
          .output = run({{requireProgram("nm", "binutils"), "--undefined-only", "--demangle",
                          "--format=just-symbols",
                          runner.site.build / objectOf(runner.site, check.path)}})
                        .output};
}

} // namespace

const CheckKind symbolsCheck = {.name = "symbols", .needs = needsOfSymbols, .run = listSymbols};

} // namespace culprit
