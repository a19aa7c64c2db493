#include "cli/Commands.h"
#include "history/Recall.h"

namespace culprit {

CommandSpec markCommand() {
  struct Arguments : MarkOptions {
    std::string configFile;
  };
  const auto values = std::make_shared<Arguments>();
  Arguments &o = *values;
  return {
      "mark",
      "Acknowledge or mute a nightly problem, or overrule its verdict",
      {{.name = "PROBLEM",
        .target = &o.problem,
        .help = "Give the problem's number, as the nightly report has it.",
        .required = true},
       {"--acknowledge", "NOTE", &o.acknowledge,
        "Say that someone is dealing with it, with a note or an issue's URL."},
       {"--mute-until", "DATE", &o.muteUntil, "Leave it alone until this day, such as 2027-01-31."},
       {"--culprit", "REV", &o.culprit,
        "Blame this commit instead of the verdict's, or nobody with 'none'."},
       {"--clear", "", &o.clear, "Take back what was said of it before."},
       databaseSpec(o.database),
       nightlyConfigSpec(o.configFile)},
      {"mark 12 --acknowledge https://github.com/llvm/llvm-project/issues/1",
       "mark 12 --mute-until 2027-01-31 --config nightly.toml"},
      "",
      [values](const Context &context) {
        print(markProblem(context, *values));
        return exitStatus::answered;
      },
      /*stopsInOrder=*/false,
      &o.configFile};
}

} // namespace culprit
