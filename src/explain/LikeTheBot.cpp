// The causes of failures that show only once this machine is made more like the bot.

#include "explain/Causes.h"

#include <fmt/format.h>

namespace culprit {

// These two recipes are tried only after the bad end has passed without them.

std::optional<SettledCause> checkFragilePath(const Blame &blame) {
  if (blame.recipe.kind != Recipe::Kind::BotsFolders)
    return std::nullopt;
  return SettledCause{
      {Cause::FragilePath,
       fmt::format("The test passes in a folder of a neutral name, and fails below the bot's ({}).",
                   blame.recipe.folder),
       fmt::format("Keep paths out of what line {} of {} can match: tighten its pattern, or give "
                   "the tool its input with '< %s'.",
                   blame.failure().line, blame.failure().file)}};
}

std::optional<SettledCause> checkWritesToSource(const Blame &blame) {
  if (blame.recipe.kind != Recipe::Kind::ReadOnlySource)
    return std::nullopt;
  return SettledCause{
      {Cause::WritesToSource,
       "The test passes in a writable checkout, and fails in a read-only one.",
       fmt::format("Make RUN line {} of {} write below %t, and not beside the test.",
                   blame.failure().runLine, blame.trials.check.path)}};
}

std::optional<SettledCause> checkPlatform(const Blame &blame) {
  if (blame.recipe.host == nullptr)
    return std::nullopt;
  Trial here = blame.failing;
  here.configuration.native = true;
  here.experiment = "built for this machine";
  if (blame.experiment.observeSteadily(here) != Outcome::Good)
    return std::nullopt;
  const std::string &triple = blame.recipe.host->triple;
  return SettledCause{
      {Cause::Platform,
       fmt::format("It passes when built for this machine, and fails when built for {}.", triple),
       fmt::format("Look for what differs on {}: whether char is signed, the size of long and "
                   "size_t, or the order of bytes.",
                   triple)}};
}

} // namespace culprit
