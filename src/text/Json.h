#pragma once

#include <nlohmann/json.hpp>

namespace culprit {

using Json = nlohmann::ordered_json;

/// Never throws: invalid UTF-8 from a log is replaced.
inline std::string dumpJson(const Json &value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// The member, or null where `object` lacks it or is no object.
inline const Json &member(const Json &object, const char *name) {
  static const Json null;
  const auto found = object.find(name);
  return found == object.end() ? null : *found;
}

inline std::string textOf(const Json &object, const char *name) {
  const Json &value = member(object, name);
  return value.is_string() ? value.get<std::string>() : "";
}

template <typename Number = std::int64_t>
Number numberOf(const Json &object, const char *name, Number otherwise = 0) {
  const Json &value = member(object, name);
  return value.is_number() ? value.get<Number>() : otherwise;
}

inline bool flagOf(const Json &object, const char *name) { return member(object, name) == true; }

inline std::vector<std::string> textsOf(const Json &object, const char *name) {
  std::vector<std::string> texts;
  for (const Json &value : member(object, name))
    if (value.is_string())
      texts.push_back(value.get<std::string>());
  return texts;
}

/// Sets the member unless the value is its type's empty one, which stands for "unknown".
template <typename Value> void setKnown(Json &object, const char *name, const Value &value) {
  if (value != Value())
    object[name] = value;
}

template <typename Item, typename Convert>
Json listOf(const std::vector<Item> &items, Convert convert) {
  Json list = Json::array();
  for (const Item &item : items)
    list.push_back(convert(item));
  return list;
}

/// Sets the member unless there are no items.
template <typename Item, typename Convert>
void setList(Json &object, const char *name, const std::vector<Item> &items, Convert convert) {
  if (!items.empty())
    object[name] = listOf(items, convert);
}

inline double rounded(double value) { return std::round(value * 1e6) / 1e6; }

} // namespace culprit
