#include "cli/Analysis.h"
#include "cli/Intake.h"
#include "cli/Recall.h"

namespace culprit {

int runTriage(const Context &context) {
  Report report = readInput(context);
  analyseWithWhatThereIs(context, report);
  recall(context, report);
  print(render(report, context.format()));
  return exitStatus::answered;
}

} // namespace culprit
