#pragma once

#include "culprit/model/Report.h"
#include "support/Text.h"

namespace culprit {

/// A report for people, before it has a format. No text in it is escaped yet.
struct Document {
  /// A name or other literal text, then prose about it. Either may be empty.
  struct Item {
    std::string literal;
    std::string prose;
  };

  struct Field {
    std::string label;
    std::vector<Item> items;
    /// Preformatted text in place of items, and its language.
    std::string code;
    std::string language;
    /// The answer that the reader came for.
    bool important = false;
  };

  struct Section {
    std::string title;
    std::vector<Field> fields;

    // Each does nothing for an empty value.
    void add(std::string label, std::vector<Item> items);
    void addProse(std::string label, const Strings &lines);
    void addLiteral(std::string label, std::string literal, std::string prose = "");
    void addCode(std::string label, std::string code, std::string language);
  };

  std::vector<Section> sections;
};

Document describe(const Report &report);
Document describe(const std::vector<TestMapping> &mappings);
void describeVerdict(const Verdict &verdict, Document::Section &section);
Document::Item itemOf(const CommitSummary &commit);

std::string toText(const Document &document, bool colour);
std::string toMarkdown(const Document &document);

} // namespace culprit
