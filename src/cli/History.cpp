#include "cli/Output.h"
#include "cli/SharedOptions.h"
#include "history/Recall.h"

namespace culprit {
namespace {

struct HistoryArguments {
  Strings tests;
  std::string database;
  std::string configFile;
  std::string format = "text";
};

int runHistory(const Context &context, const HistoryArguments &options) {
  print(render(historyOf(context, options.database, options.tests), formatNamed(options.format)));
  return exitStatus::answered;
}

} // namespace

CommandSpec historyCommand() {
  const auto values = std::make_shared<HistoryArguments>();
  HistoryArguments &o = *values;
  return {"history",
          "Show what the nightly runs have seen of a test",
          {{.name = "TEST",
            .target = &o.tests,
            .help = "Give each test's path or file name, or its name as lit ('Suite :: path') or "
                    "premerge prints it.",
            .required = true},
           databaseSpec(o.database),
           nightlyConfigSpec(o.configFile),
           formatSpec(o.format)},
          {"history llvm/test/CodeGen/AMDGPU/add.ll"},
          "",
          [values](const Context &context) { return runHistory(context, *values); },
          /*stopsInOrder=*/false,
          &o.configFile};
}

} // namespace culprit
