#include "passes/Dumps.h"

#include "Testing.h"

using namespace culprit;

TEST_CASE("the first pass to differ is one that changes something") {
  const Dumps before = {{"sroa", "a"}, {"gvn", "b"}, {"licm", "c"}};
  const auto firstIn = [&](const Dumps &after) {
    return firstDifference(before, after, false).name;
  };
  CHECK(firstIn(before) == "");
  CHECK(firstIn({{"sroa", "a"}, {"gvn", "a"}, {"licm", "d"}}) == "gvn");
  CHECK(firstIn({{"sroa", "a"}, {"new", "a"}, {"gvn", "b"}, {"licm", "d"}}) == "licm");
  CHECK(firstIn({{"sroa", "a"}, {"new", "x"}, {"gvn", "y"}, {"licm", "z"}}) == "new");
  CHECK(firstIn({{"sroa", "a"}, {"licm", "d"}}) == "gvn");
}

TEST_CASE("the runs of passes are read as both pass managers list them") {
  const auto runs = passRunsIn("BISECT: running pass (1) GlobalOptPass on [module]\n"
                               "BISECT: running pass (2) InlinerPass on (f)\n"
                               "BISECT: running pass (3) LICMPass on loop %for in function g\n"
                               "BISECT: NOT running pass (4) SI Fold Operands on function (h)\n"
                               "BISECT: running pass (1) GlobalOptPass on [module]\n");
  Strings functions;
  for (const PassRun &run : runs)
    functions.push_back(run.function);
  CHECK(functions == Strings{"", "f", "g", "h"});
  CHECK(runs.back().pass == "SI Fold Operands");
}
