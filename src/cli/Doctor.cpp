#include "housekeeping/Doctor.h"
#include "cli/Output.h"
#include "cli/SharedOptions.h"

namespace culprit {
namespace {

struct DoctorArguments {
  std::string githubApi;
  std::string format = "text";
};

int runDoctor(const Context &context, const DoctorArguments &options) {
  const std::vector<Checkup> checkups = checkMachine(context, options.githubApi);
  print(render(checkups, formatNamed(options.format)));
  return std::ranges::count(checkups, Checkup::Health::Problem, &Checkup::health) > 0
             ? exitStatus::undecided
             : exitStatus::answered;
}

} // namespace

CommandSpec doctorCommand() {
  const auto values = std::make_shared<DoctorArguments>();
  DoctorArguments &o = *values;
  return {"doctor",
          "Check that this machine and checkout are ready to bisect",
          {githubApiSpec(o.githubApi), formatSpec(o.format, "text|markdown|json")},
          {"doctor --repo llvm-project"},
          "The exit status is 0 if bisect can work here, and 1 if it cannot.",
          [values](const Context &context) { return runDoctor(context, *values); }};
}

} // namespace culprit
