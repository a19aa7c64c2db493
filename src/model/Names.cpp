#include "model/Names.h"

namespace culprit {
namespace {

/// The tables are templates over what holds a name, so a view can stand in for a JSON value.
template <typename Enum> std::string_view nameInTable(Enum value) {
  std::string_view name;
  to_json(name, value);
  return name;
}

} // namespace

std::string_view nameOf(FailureKind kind) { return nameInTable(kind); }
std::string_view nameOf(Status status) { return nameInTable(status); }
std::string_view nameOf(Proof proof) { return nameInTable(proof); }
std::string_view nameOf(Cause cause) { return nameInTable(cause); }
std::string_view nameOf(Outcome outcome) { return nameInTable(outcome); }
std::string_view nameOf(ProblemState state) { return nameInTable(state); }
std::string_view nameOf(BuildColour colour) { return nameInTable(colour); }

} // namespace culprit
