#pragma once

#include <cstdint>
#include <string_view>

namespace culprit {

/// A line that gives a log its structure.
struct Marker {
  enum class Type : std::uint8_t {
    None,
    NinjaProgress,
    MakeProgress,
    /// lit's "CODE: Suite :: path (1 of 2)". Only a failing one has a `name`.
    Result,
    /// lit's header above a failed test's output.
    Banner,
    /// The row of asterisks below it.
    Rule,
    /// The start of a lit run.
    LitStart,
    /// The line after its closing lists.
    LitEnd,
    /// lit could not load a suite. `name` says why.
    LitGaveUp,
    /// A Google Test program died when lit asked it for its cases. `name` is its path.
    LitCannotList,
    /// The heading of one of lit's closing lists. `code` is that of its tests.
    List,
    /// "FAILED: output", or Bazel's equivalent.
    Edge,
    /// make's "*** [output] Error 1".
    MakeError,
    /// The build tool says that it gave up.
    BuildStopped,
    /// Another of the build tool's own lines.
    BuildNote,
    /// The start of a CI step or of its excerpt.
    Step,
    /// A step's end. `code` is its exit status.
    StepEnd,
    /// Premerge's heading above one failure.
    Summary,
    /// The end of a comment's code block or section.
    Fence,
  };

  Type type = Type::None;
  std::string_view name;
  std::string_view code;
};

/// Runs on every line, so it looks at the first characters before it tries any pattern.
Marker markerOf(std::string_view line);
/// Whether lit counts this result code as a failure.
bool isFailingCode(std::string_view code);

} // namespace culprit
