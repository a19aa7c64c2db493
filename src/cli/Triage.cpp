#include "cli/Output.h"
#include "cli/SharedOptions.h"
#include "history/Recall.h"
#include "triage/Analysis.h"

namespace culprit {
namespace {

struct TriageArguments {
  InputOptions input;
  Ends ends;
  std::string database;
  std::string format = "text";
};

int runTriage(const Context &context, const TriageArguments &options) {
  Report report = readInput(context, options.input);
  analyseWithWhatThereIs(context, options.ends, report);
  recall(context, options.database, report);
  print(render(report, formatNamed(options.format)));
  return exitStatus::answered;
}

} // namespace

CommandSpec triageCommand() {
  const auto values = std::make_shared<TriageArguments>();
  TriageArguments &o = *values;
  return {"triage",
          "Say what failed and where to look, without building anything",
          joined({inputSpecs(o.input, /*required=*/true),
                  rangeSpecs(o.ends),
                  {formatSpec(o.format), databaseSpec(o.database)}}),
          {"triage failure.log", "triage https://lab.llvm.org/buildbot/#/builders/153/builds/7305"},
          "",
          [values](const Context &context) { return runTriage(context, *values); }};
}

} // namespace culprit
