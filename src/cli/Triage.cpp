#include "cli/Commands.h"
#include "history/Recall.h"
#include "triage/Analysis.h"

namespace culprit {

CommandSpec triageCommand() {
  struct Arguments {
    InputOptions input;
    Ends ends;
    std::string database;
    std::string format = "text";
  };
  const auto values = std::make_shared<Arguments>();
  Arguments &o = *values;
  return {"triage",
          "Say what failed and where to look, without building anything",
          joined({inputSpecs(o.input, /*required=*/true),
                  rangeSpecs(o.ends),
                  {formatSpec(o.format), databaseSpec(o.database)}}),
          {"triage failure.log", "triage https://lab.llvm.org/buildbot/#/builders/153/builds/7305"},
          "",
          [values, &o](const Context &context) {
            Report report = readInput(context, o.input);
            analyseWithWhatThereIs(context, o.ends, report);
            recall(context, o.database, report);
            print(render(report, formatNamed(o.format)));
            return exitStatus::answered;
          }};
}

} // namespace culprit
