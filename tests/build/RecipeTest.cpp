#include "Testing.h"

#include "build/Recipe.h"

using namespace culprit;

TEST_CASE("a test may run for as long as the bot let it") {
  const Failure hang = {.kind = FailureKind::Timeout, .message = "Reached timeout of 1200 seconds"};
  const Failure quick = {.kind = FailureKind::Timeout, .message = "Reached timeout of 60 seconds"};
  const auto timeoutFor = [](const std::vector<Failure> &failures) {
    Recipe recipe;
    recipe.chooseTimeout(failures);
    return recipe.options.testTimeout;
  };
  CHECK(timeoutFor({hang}) > 1200);
  CHECK(timeoutFor({hang, quick}) > 1200);
  CHECK(timeoutFor({quick, {}}) == usualTestTimeout);
  CHECK(timeoutFor({{.kind = FailureKind::Timeout}}) == usualTestTimeout);
}
