#pragma once

#include "model/Names.h"
#include "text/Json.h"

namespace culprit {

/// Specialise this with `static void list(auto &json, auto &value)`, which names each field once,
/// and the struct converts to and from Json. NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE cannot rename a
/// field, leave out an empty one or keep their order, and the released formats need all three.
template <typename Value> struct JsonFields;

template <typename Value>
concept HasJsonFields = requires { sizeof(JsonFields<Value>); };

/// The `json` of a field list while writing.
struct FieldWriter {
  Json &object;

  void always(const char *name, const auto &field) { object[name] = field; }

  /// Leaves out a field that is empty, false or 0.
  template <typename Field> void known(const char *name, const Field &field) {
    if constexpr (requires { field.empty(); }) {
      if (!field.empty())
        always(name, field);
    } else {
      setKnown(object, name, field);
    }
  }

  template <typename Field> void known(const char *name, const std::optional<Field> &field) {
    if (field)
      always(name, *field);
  }

  /// The fields of `part` stand in this same object. `name` is one that it always has.
  template <typename Part> void inlined(const char * /*name*/, const std::optional<Part> &part) {
    if (part)
      JsonFields<Part>::list(*this, *part);
  }

  static double rounded(double field) { return culprit::rounded(field); }
};

/// The `json` of a field list while reading. Throws Json::exception for a value of the wrong type.
struct FieldReader {
  const Json &object;

  void always(const char *name, auto &&field) { known(name, std::forward<decltype(field)>(field)); }

  template <typename Field> void known(const char *name, Field &field) {
    field = object.value(name, field);
  }

  template <typename Field> void known(const char *name, std::optional<Field> &field) {
    if (object.contains(name))
      object.at(name).get_to(field.emplace());
  }

  /// A value that the list computes from other fields is only written.
  void known(const char * /*name*/, const auto && /*computed*/) {}

  template <typename Part> void inlined(const char *name, std::optional<Part> &part) {
    if (object.contains(name))
      JsonFields<Part>::list(*this, part.emplace());
  }

  static double &rounded(double &field) { return field; }
};

// NOLINTBEGIN(readability-identifier-naming): nlohmann finds these two by name.
template <HasJsonFields Value> void to_json(Json &json, const Value &value) {
  json = Json::object();
  FieldWriter writer = {json};
  JsonFields<Value>::list(writer, value);
}

template <HasJsonFields Value> void from_json(const Json &json, Value &value) {
  FieldReader reader = {json};
  JsonFields<Value>::list(reader, value);
}
// NOLINTEND(readability-identifier-naming)

} // namespace culprit
