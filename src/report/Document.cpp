#include "report/Document.h"

#include "text/Regex.h"

namespace culprit {

void Document::Section::add(std::string label, std::vector<Item> items) {
  if (!items.empty())
    fields.push_back({.label = std::move(label), .items = std::move(items), .tier = tier});
}

void Document::Section::addProse(std::string label, const Strings &lines) {
  std::vector<Item> items;
  for (const std::string &line : lines)
    if (!line.empty())
      items.push_back({"", line});
  add(std::move(label), std::move(items));
}

void Document::Section::addLiteral(std::string label, std::string literal, std::string prose) {
  if (!literal.empty())
    add(std::move(label), {{std::move(literal), std::move(prose)}});
}

void Document::Section::addLink(std::string label, const std::string &url) {
  if (!url.empty())
    add(std::move(label), {{url, "", url}});
}

void Document::Section::addCode(std::string label, std::string code, std::string language,
                                bool sideBySide) {
  if (code.empty())
    return;
  fields.push_back({.label = std::move(label), .tier = tier, .sideBySide = sideBySide});
  attach(std::move(code), std::move(language));
}

void Document::Section::attach(std::string code, std::string language) {
  fields.back().code = std::move(code);
  fields.back().language = std::move(language);
}

std::vector<Document::Field> Document::Section::fieldsOf(Tier wanted) const {
  std::vector<Field> chosen;
  std::ranges::copy_if(fields, std::back_inserter(chosen),
                       [&](const Field &field) { return field.tier == wanted; });
  return chosen;
}

bool isSafeLink(std::string_view url) {
  static const Regex safe(R"(^https?://[\w!#$%&*+,./:;=?@~\[\]-]+$)");
  return safe.matches(url);
}

Document Document::withLinks() const {
  Document linked = *this;
  const auto link = [&](std::vector<Item> &items) {
    for (Item &item : items)
      if (!repositoryUrl.empty() && !item.inRepository.empty())
        item.link = repositoryUrl + "/" + item.inRepository;
  };
  for (Section &section : linked.sections) {
    link(section.shortcuts);
    for (Field &field : section.fields)
      link(field.items);
  }
  return linked;
}

} // namespace culprit
