#include "log/envelopes/Envelopes.h"

#include <array>

namespace culprit {
namespace {

constexpr std::array envelopes = {&codeFormatEnvelope, &litSummaryEnvelope,  &buildbotEnvelope,
                                  &premergeEnvelope,   &mailingListEnvelope, &cmakeCommandEnvelope};

} // namespace

std::string envelopeTriggers() {
  Strings triggers;
  for (const Envelope *envelope : envelopes)
    triggers.emplace_back(envelope->trigger);
  return join(triggers, "|");
}

bool EnvelopeReader::read(std::string_view line, Collector &collector) {
  return std::ranges::any_of(
      envelopes, [&](const Envelope *envelope) { return envelope->read(line, state, collector); });
}

void EnvelopeReader::onStep(std::string_view name, bool failed, Collector &collector) {
  if (!failed)
    state.annotatedStep = name;
  else if (collector.log.origin.step.empty())
    collector.log.origin.step = name;
}

void EnvelopeReader::onMarker(const Marker &marker, Collector &collector) {
  using Type = Marker::Type;
  const Type type = marker.type;
  state.litStarted |= type == Type::LitStart;
  if (type == Type::List)
    addOnce(state.headedCodes, marker.code);
  // While lit is running tests, a name on its own is the progress bar's.
  if (state.litStarted && (type == Type::Result || type == Type::Banner))
    state.bareTests.clear();
  if (type != Type::Fence && type != Type::Summary)
    endCodeFormatComment(state, collector);
}

void EnvelopeReader::finish(Collector &collector) {
  endCodeFormatComment(state, collector);
  endBareTests(state, collector);
}

} // namespace culprit
