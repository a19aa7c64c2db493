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

void EnvelopeReader::onMarker(Marker::Type type, Collector &collector) {
  using Type = Marker::Type;
  state.litStarted |= type == Type::LitStart;
  state.litEnded |= type == Type::LitEnd;
  // These were the end of another list, since lit names the failed tests last.
  if (type == Type::List)
    state.bareTests.clear();
  if (type != Type::Fence && type != Type::Summary)
    endCodeFormatComment(state, collector);
}

void EnvelopeReader::finish(Collector &collector) {
  endCodeFormatComment(state, collector);
  endBareTests(state, collector);
}

} // namespace culprit
