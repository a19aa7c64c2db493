#pragma once

#include "experiment/Source.h"
#include "run/Check.h"

#include "run/Mix.h"
#include <nlohmann/json_fwd.hpp>

namespace culprit {

/// How a trial is built, where that differs from the other trials of its bisection.
struct Configuration {
  /// CMake settings that it has besides, and those that it goes without.
  Strings settings;
  Strings without;
  /// Built for this machine, where the others are built for another.
  bool native = false;
  /// A folder of installed tools, which takes the place of a build.
  std::string toolchain;
  /// What another toolchain compiles instead of that one.
  std::optional<Mix> mix;

  bool operator==(const Configuration &) const = default;
};

/// What a run is to bring back besides its outcome. See RunResult.
enum class Capture : std::uint8_t { Nothing, Output, Trace, Graph };

/// One thing to try: what to build, how, and what to run.
struct Trial {
  Source source;
  Configuration configuration;
  Check check;
  /// The trial, if there is one, whose Output/ this one starts from.
  std::vector<Trial> after;
  Capture capture = Capture::Nothing;
  /// For people: what sets it apart from a plain run of the commit. It changes no result.
  std::string experiment;

  std::string label() const { return labelOf(source.commit, source.reverted(), experiment); }
  /// A digest of its JSON form, without `experiment`.
  std::string key() const;
  /// The same trial with one more edit, which `what` describes.
  Trial with(Edit edit, const std::string &what) const;
  bool operator==(const Trial &) const = default;
};

nlohmann::ordered_json toJson(const Trial &trial);
Trial trialFromJson(const nlohmann::ordered_json &json);

} // namespace culprit
