#include "cli/Commands.h"
#include "history/Recall.h"

namespace culprit {

CommandSpec historyCommand() {
  struct Arguments {
    Strings tests;
    std::string database;
    std::string configFile;
    std::string format = "text";
  };
  const auto values = std::make_shared<Arguments>();
  Arguments &o = *values;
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
          [values, &o](const Context &context) {
            print(render(historyOf(context, o.database, o.tests), formatNamed(o.format)));
            return exitStatus::answered;
          },
          /*stopsInOrder=*/false,
          &o.configFile};
}

} // namespace culprit
