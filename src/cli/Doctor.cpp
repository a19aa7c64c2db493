#include "cli/Commands.h"
#include "housekeeping/Housekeeping.h"

namespace culprit {

CommandSpec doctorCommand() {
  struct Arguments {
    std::string githubApi;
    std::string format = "text";
  };
  const auto values = std::make_shared<Arguments>();
  Arguments &o = *values;
  return {"doctor",
          "Check that this machine and checkout are ready to bisect",
          {githubApiSpec(o.githubApi), formatSpec(o.format, "text|markdown|json")},
          {"doctor --repo llvm-project"},
          "The exit status is 0 if bisect can work here, and 1 if it cannot.",
          [values, &o](const Context &context) {
            const std::vector<Checkup> checkups = checkMachine(context, o.githubApi);
            print(render(checkups, formatNamed(o.format)));
            return std::ranges::count(checkups, Checkup::Health::Problem, &Checkup::health) > 0
                       ? exitStatus::undecided
                       : exitStatus::answered;
          }};
}

} // namespace culprit
