#pragma once

#include "log/Collector.h"

namespace culprit {

/// What an envelope may need to know of earlier lines.
struct EnvelopeState {
  /// The previous line announced a URL on this one.
  bool urlFollows = false;
  /// The current step of an annotated builder.
  std::string annotatedStep;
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

std::string envelopeTriggers();

class EnvelopeReader {
public:
  bool read(std::string_view line, Collector &collector);
  void onStep(std::string_view name, bool failed, Collector &collector);
  bool wantsNextLine() const { return state.urlFollows; }

private:
  EnvelopeState state;
};

/// What a premerge comment's <summary> announces: a test with its note, or (with no test) a build
/// failure. Empty for any other heading.
std::optional<Failure> premergeFailureUnder(std::string_view heading);
/// The advisor's explanation, if this line is one.
std::string_view premergeNote(std::string_view line);

} // namespace culprit
