#pragma once

#include "log/Collector.h"

namespace culprit {

/// What an envelope may need to know of earlier lines.
struct EnvelopeState {
  /// The previous line announced a URL on this one.
  bool urlFollows = false;
  /// The current step of an annotated builder.
  std::string annotatedStep;
  /// Below the title of a premerge comment, and then below its heading for the failed tests.
  bool inPremergeComment = false;
  bool listsFailedTests = false;
  bool listsFailedOutputs = false;
  /// The tool whose complaint a code format comment is quoting, and the files named so far.
  std::string formatter;
  Failure badFormat;
  Strings badlyFormatted;
  /// Names of tests that stand alone on their lines, under no heading of lit's.
  Strings bareTests;
  bool litStarted = false;
  bool litCountedPasses = false;
  /// lit's codes of the failures that it counted, and of those whose lists have their headings.
  Strings countedCodes;
  Strings headedCodes;
};

/// The text around a log: who ran it, on what, and how.
struct Envelope {
  /// A pattern for every line that `read` may want.
  const char *trigger;
  /// True where the line was the envelope's own.
  bool (*read)(std::string_view line, EnvelopeState &state, Collector &collector);
};

extern const Envelope buildbotEnvelope;
extern const Envelope premergeEnvelope;
extern const Envelope mailingListEnvelope;
extern const Envelope cmakeCommandEnvelope;
extern const Envelope codeFormatEnvelope;
extern const Envelope litSummaryEnvelope;

/// Reports what the code format comment that has just ended complained of.
void endCodeFormatComment(EnvelopeState &state, Collector &collector);
/// Reports the tests that stood alone, unless the text showed that they did not fail.
void endBareTests(EnvelopeState &state, Collector &collector);

std::string envelopeTriggers();

class EnvelopeReader {
public:
  bool read(std::string_view line, Collector &collector);
  void onStep(std::string_view name, bool failed, Collector &collector);
  void onMarker(const Marker &marker, Collector &collector);
  void finish(Collector &collector);
  bool wantsNextLine() const { return state.urlFollows || !state.formatter.empty(); }
  /// A premerge comment that was copied from the browser has lost the tags around its headings.
  /// This finds them again.
  Marker renderedHeading(std::string_view line, bool inBlock, const Rules &rules);
  bool inPremergeComment() const { return state.inPremergeComment; }

private:
  EnvelopeState state;
};

/// What a premerge comment's <summary> announces: a test with its note, or (with no test) a build
/// failure. Empty for any other heading.
std::optional<Failure> premergeFailureUnder(std::string_view heading);
/// The advisor's explanation, if this line is one.
std::string_view premergeNote(std::string_view line);

} // namespace culprit
