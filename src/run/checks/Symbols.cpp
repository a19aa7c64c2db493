// Compiles source files, of which `target` has one on each line. The output has a line for each
// symbol that one needs: the file, a tab, and the symbol.

#include "run/Check.h"

#include "run/Compilations.h"
#include "run/TestRunner.h"

#include <fmt/format.h>

namespace culprit {
namespace {

RunResult listSymbols(const Check &check, const TestRunner &runner) {
  const std::string nm = requireProgram("nm", "binutils");
  RunResult result = {RunResult::Kind::Passed};
  for (const auto &[source, edge] : compilationsOf(check, runner.site)) {
    const std::string listing = run({{nm, "--undefined-only", "--demangle", "--format=just-symbols",
                                      runner.site.build / edge.outputs.at(0)}})
                                    .output;
    for (const std::string &symbol : split(listing, "\n"))
      result.output += fmt::format("{}\t{}\n", source, symbol);
  }
  return result;
}

} // namespace

const CheckKind symbolsCheck = {.name = "symbols", .needs = needsOfSources, .run = listSymbols};

} // namespace culprit
