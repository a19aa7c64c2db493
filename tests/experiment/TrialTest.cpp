#include "experiment/Trial.h"

#include "Testing.h"
#include "text/Json.h"

#include <random>

using namespace culprit;

namespace {

/// Makes trials from few enough values that many differ in only one field.
struct RandomTrials {
  std::mt19937 random;

  size_t below(size_t bound) { return random() % bound; }
  bool sometimes() { return below(6) == 0; }
  std::string text() {
    return sometimes() ? Strings{"a", "b", "a\nb", "\xff", "\xfe"}[below(5)] : "";
  }
  Strings texts() { return sometimes() ? Strings(1 + below(2), text()) : Strings(); }

  Edit edit() {
    Edit edit = {static_cast<Edit::Kind>(below(4)), texts(), texts(), {}, text()};
    if (sometimes())
      edit.hunks = {below(2)};
    if (sometimes())
      edit.files[text()] =
          sometimes() ? std::nullopt
                      : std::optional(FileContent{text(), sometimes() ? 0100755U : 0100644U});
    return edit;
  }

  Trial trial() {
    const Strings kinds = {"lit-test",  "lit-tests", "unit-test", "build",
                           "configure", "command",   "symbols"};
    Trial trial = {{text()},
                   {texts(), texts(), sometimes(), text()},
                   {&checkKindNamed(kinds[sometimes() ? below(kinds.size()) : 0]), text(), text(),
                    text(), sometimes(), text(), text(), texts(), text(), text()}};
    if (sometimes())
      trial.configuration.mix = {text(), sometimes(), texts(), texts(), texts(), text(), text()};
    while (below(3) == 0)
      trial.source.edits.push_back(edit());
    if (sometimes())
      trial.source.replayed = {text(), text(), sometimes()};
    if (sometimes())
      trial.after = {this->trial()};
    trial.capture = static_cast<Capture>(sometimes() ? below(4) : 0);
    return trial;
  }
};

} // namespace

TEST_CASE("any trial survives its JSON form") {
  RandomTrials trials = {std::mt19937(1)};
  for (int count = 0; count < 2000; ++count) {
    Trial trial = trials.trial();
    trial.experiment = trials.text();
    CHECK((trialFromJson(toJson(trial)) == trial));
  }
}

TEST_CASE("trials have the same key only if they differ in nothing but their label") {
  RandomTrials trials = {std::mt19937(2)};
  std::map<std::string, Trial> byKey;
  int repeated = 0;
  for (int count = 0; count < 5000; ++count) {
    const Trial trial = trials.trial();
    Trial labelled = trial;
    labelled.experiment = std::to_string(count);
    const auto [known, isNew] = byKey.try_emplace(labelled.key(), trial);
    CHECK((known->second == trial));
    repeated += isNew ? 0 : 1;
  }
  CHECK(repeated > 100);
}
