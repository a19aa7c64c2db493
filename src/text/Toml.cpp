#include "text/Toml.h"

#include "culprit/support/Error.h"

#include <fmt/format.h>
#include <toml++/toml.h>

namespace culprit {
namespace {

constexpr size_t deepestToml = 32;

/// The position of the last character of the string or comment that starts at `start`.
size_t endOfTomlText(std::string_view text, size_t start) {
  const char quote = text[start];
  if (quote == '#')
    return std::min(text.find('\n', start), text.size()) - 1;
  const std::string triple(3, quote);
  const size_t width = text.substr(start).starts_with(triple) ? 3 : 1;
  size_t at = start + width;
  while (at < text.size() && text.substr(at, width) != text.substr(start, width))
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  // Quotes just before the closing three belong to the string.
  return width == 1 ? at : std::min(text.find_first_not_of(quote, at), text.size()) - 1;
}

/// Counts the levels that headers, dotted keys, arrays and inline tables add up to.
class TomlDepth {
public:
  size_t after(char c) {
    if (c == '[' || c == '{') {
      if (outer.empty() && !inValue)
        depth = 0;
      outer.push_back(depth++);
    } else if ((c == ']' || c == '}') && !outer.empty()) {
      if (!inValue)
        ofTable = depth;
      else
        depth = outer.back();
      outer.pop_back();
    } else if (c == ',' && !outer.empty()) {
      depth = outer.back() + 1;
    } else if (c == '\n' && outer.empty()) {
      depth = ofTable;
      inValue = false;
    }
    inValue |= c == '=';
    depth += c == '.' ? 1 : 0;
    return depth;
  }

private:
  /// The depth before each bracket that is open.
  std::vector<size_t> outer;
  size_t depth = 0;
  size_t ofTable = 0;
  bool inValue = false;
};

/// toml++ recurses through the tables that it makes, and puts no limit on those of a dotted key.
void refuseDeepToml(std::string_view text, const std::string &file) {
  TomlDepth depth;
  for (size_t at = 0; at < text.size(); ++at) {
    if (contains("#\"'", text.substr(at, 1)))
      at = endOfTomlText(text, at);
    else if (depth.after(text[at]) > deepestToml)
      throw Error(fmt::format("{}:{}: keys and values may nest at most {} levels deep; use fewer "
                              "dots and brackets",
                              file, std::ranges::count(text.substr(0, at), '\n') + 1, deepestToml));
  }
}

} // namespace

struct TomlTable::Node {
  const toml::table &table;
  std::string file;

  [[noreturn]] void fail(const toml::node &where, std::string_view problem) const {
    throw Error(fmt::format("{}:{}: {}", file, where.source().begin.line, problem));
  }

  const toml::node *get(const char *key, Strings &asked, bool (toml::node::*isRight)() const,
                        std::string_view wanted) const {
    addOnce(asked, key);
    const toml::node *value = table.get(key);
    if (value != nullptr && !(value->*isRight)())
      fail(*value, fmt::format("'{}' must be {}", key, wanted));
    return value;
  }
};

void TomlTable::read(std::string_view text, const std::string &file, int newestVersion,
                     const Reader &reader) {
  refuseDeepToml(text, file);
  toml::table table;
  try {
    table = toml::parse(text);
  } catch (const toml::parse_error &error) {
    throw Error(fmt::format("{}:{}: {}", file, error.source().begin.line, error.description()));
  }
  const Node node = {table, file};
  TomlTable root(node);
  if (const double version = root.number("version").value_or(1); version > newestVersion)
    throw Error(fmt::format(
        "{} has format version {}, but this release reads only up to version {}; upgrade culprit",
        file, version, newestVersion));
  root.readWith(reader);
}

void TomlTable::readWith(const Reader &reader) {
  reader(*this);
  for (const auto &[key, value] : node.table)
    if (!isIn(key.str(), asked))
      node.fail(value, fmt::format("unknown key '{}'; the keys here are {}", key.str(),
                                   join(asked, ", ")));
}

std::string TomlTable::text(const char *key) {
  const toml::node *value = node.get(key, asked, &toml::node::is_string, "a string");
  return value != nullptr ? value->value_or(std::string()) : "";
}

std::string TomlTable::requiredText(const char *key) {
  std::string value = text(key);
  if (value.empty())
    node.fail(node.table, fmt::format("this table needs a '{}' key; add one", key));
  return value;
}

Strings TomlTable::texts(const char *key) {
  Strings values;
  if (const toml::node *list = node.get(key, asked, &toml::node::is_array, "a list of strings")) {
    for (const toml::node &value : *list->as_array()) {
      if (!value.is_string())
        node.fail(value, fmt::format("'{}' must be a list of strings", key));
      values.push_back(value.value_or(std::string()));
    }
  }
  return values;
}

Strings TomlTable::words(const char *key) {
  addOnce(asked, key);
  const toml::node *value = node.table.get(key);
  if (value == nullptr)
    return {};
  if (value->is_boolean())
    return {flag(key) ? "true" : "false"};
  if (value->is_number())
    return {fmt::format("{}", number(key).value_or(0))};
  return value->is_array() ? texts(key) : Strings{text(key)};
}

bool TomlTable::flag(const char *key, bool otherwise) {
  const toml::node *value = node.get(key, asked, &toml::node::is_boolean, "true or false");
  return value != nullptr ? value->value_or(otherwise) : otherwise;
}

std::optional<double> TomlTable::number(const char *key) {
  const toml::node *value = node.get(key, asked, &toml::node::is_number, "a number");
  return value != nullptr ? value->value<double>() : std::nullopt;
}

Regex TomlTable::pattern(const char *key, bool whole) {
  const std::string source = requiredText(key);
  try {
    return Regex(whole ? fmt::format("^(?:{})$", source) : source);
  } catch (const Error &error) {
    node.fail(*node.table.get(key), error.what());
  }
}

std::optional<Regex> TomlTable::optionalPattern(const char *key) {
  return text(key).empty() ? std::nullopt : std::optional(pattern(key));
}

std::vector<Regex> TomlTable::patterns(const char *key) {
  std::vector<Regex> all;
  for (const std::string &source : texts(key)) {
    try {
      all.emplace_back(source);
    } catch (const Error &error) {
      node.fail(*node.table.get(key), error.what());
    }
  }
  if (all.empty())
    node.fail(node.table, fmt::format("this table needs a list of '{}'; add one", key));
  return all;
}

void TomlTable::forEach(const char *key, const Reader &reader) {
  const toml::node *list =
      node.get(key, asked, &toml::node::is_array_of_tables, fmt::format("written as [[{}]]", key));
  if (list == nullptr)
    return;
  for (const toml::node &entry : *list->as_array()) {
    const Node child = {*entry.as_table(), node.file};
    TomlTable(child).readWith(reader);
  }
}

} // namespace culprit
