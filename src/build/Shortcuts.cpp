#include "build/Shortcuts.h"

#include "text/Regex.h"

namespace culprit {

std::string dropShortcut(const Recipe &recipe, std::string_view symptom, BuildOptions &options) {
  static const Regex lacksFile(
      "(?i)does not (?:configure|run the test)|no such file|file not found|"
      "(?:cannot|can't|could not) (?:open|find)|no module named|"
      "no known rule");
  static const Regex lacksTool(R"(command not found|: not found|(?:status|Code): 127\b|)"
                               R"(does not run the test|/bin/[\w.+-]+'?: No such file)");
  static const Regex lacksBackend("does not configure|lit says UNSUPPORTED|unable to get target|"
                                  "No available targets|invalid target");
  const BuildOptions &tried = recipe.options;
  // The cheapest comes first.
  if (recipe.llvmProject && !tried.fullCheckout && lacksFile.matches(symptom)) {
    options.fullCheckout = true;
    return "the bad end may lack a file, so every file is checked out";
  }
  if (!tried.allTools && tried.targets.empty() && lacksTool.matches(symptom)) {
    options.allTools = true;
    return "the bad end may lack a tool, so all of the suite's tools are built";
  }
  if (recipe.guessesBackends && lacksBackend.matches(symptom)) {
    options.allBackends = true;
    return "the bad end may lack a back end, so the default ones are built";
  }
  return "";
}

} // namespace culprit
