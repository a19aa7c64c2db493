#pragma once

#include "culprit/report/Render.h"
#include "text/Text.h"

namespace culprit {

/// A report for people, before it has a format. No text in it is escaped yet.
struct Document {
  /// A name or other literal text, then prose about it. Either may be empty.
  struct Item {
    std::string literal;
    std::string prose;
    /// Where the literal leads.
    std::string link;
    /// The same on the repository's web pages, as in "commit/HASH"; or a file of this machine.
    std::string inRepository;
    std::string file;
  };

  /// A section's fields stand in this order. Details are behind a fold, or --explain.
  enum class Tier : std::uint8_t { Answer, Evidence, Detail };

  struct Field {
    std::string label;
    std::vector<Item> items;
    /// Preformatted text below the items, and its language.
    std::string code;
    std::string language;
    /// The answer that the reader came for.
    bool important = false;
    /// A format that can draw shows these probes in place of the items.
    std::optional<Verdict> picture;
    Tier tier = Tier::Answer;
    /// A format that has the room shows the two sides of this diff beside each other.
    bool sideBySide = false;
    /// A patch's text, and the file that holds it. Each format offers it in its own way.
    std::pair<std::string, std::string> patch;
  };

  struct Section {
    std::string title;
    std::vector<Field> fields;
    /// Of a problem that the history knows, and the line that stands for it when it is folded.
    std::string state;
    std::string gist;
    /// Links that show even while it is folded, and the patch to offer beside them.
    std::vector<Item> shortcuts;
    std::pair<std::string, std::string> patch;
    /// Of the fields that are added from now on.
    Tier tier = Tier::Answer;
    /// A summary stands for it in text, which is to fit a screen.
    bool isSummarised = false;

    std::vector<Field> fieldsOf(Tier wanted) const;

    // Each does nothing for an empty value.
    void add(std::string label, std::vector<Item> items);
    void addProse(std::string label, const Strings &lines);
    void addLiteral(std::string label, std::string literal, std::string prose = "");
    void addLink(std::string label, const std::string &url);
    void addCode(std::string label, std::string code, std::string language,
                 bool sideBySide = false);
    /// Puts code below the last field's items.
    void attach(std::string code, std::string language);
  };

  /// The first is the heading.
  std::vector<Section> sections;
  std::vector<BuilderRow> grid;
  bool detailed = false;
  std::string repositoryUrl;

  /// Gives the items their links to the repository.
  Document withLinks() const;
};

/// An item for each of the first few things, and one that counts the rest.
template <typename Thing, typename Convert>
std::vector<Document::Item> firstOf(const std::vector<Thing> &things, size_t most,
                                    Convert convert) {
  std::vector<Document::Item> items;
  for (size_t index = 0; index < std::min(things.size(), most); ++index)
    items.push_back(convert(things[index]));
  if (things.size() > most)
    items.push_back({"", "and " + std::to_string(things.size() - most) + " more"});
  return items;
}

/// Whether the URL is http or https, with nothing that could end a link early.
bool isSafeLink(std::string_view url);

Document describe(const Report &report);
Document describe(const std::vector<TestMapping> &mappings);
Document describeForPullRequest(const std::vector<Finding> &findings);
Document::Section describeSweep(const Report &report, const Sweep &sweep);
void describeProblem(const Problem &problem, Document::Section &section);
std::string summaryOf(const Problem &problem);
Document::Item itemOf(const CommitSummary &commit);
Document::Item itemOf(const ProbeRecord &probe);

std::string toText(const Document &document, bool colour);
/// Leaves out, and says so, whatever would take it past `mostBytes`.
std::string toMarkdown(const Document &document, size_t mostBytes = SIZE_MAX);
std::string toHtml(const Document &document);
/// In any format but JSON.
std::string render(const Document &document, ReportFormat format);

/// Safe between tags and in a quoted attribute.
std::string escapeHtml(std::string_view text);

/// `html` as a link, unless `url` is not http or https.
std::string linked(const std::string &html, const std::string &url);

/// A row for each probe, over the commits of the range. Empty where there is nothing to draw.
std::string drawProbes(const Verdict &verdict);

/// A unified diff as two columns.
std::string drawSideBySide(std::string_view diff);
/// A row for each builder, over time.
std::string drawGrid(const std::vector<BuilderRow> &builders);

/// The item's literal, as a link where it has one.
std::string htmlOfLiteral(const Document::Item &item);

/// One thing that `culprit doctor` has looked at.
struct Checkup {
  enum class Health : std::uint8_t { Ok, Warning, Problem };

  std::string name;
  Health health = Health::Ok;
  std::string detail;
  std::string fix;
};

std::string_view nameOf(Checkup::Health health);

std::string render(const std::vector<Checkup> &checkups, ReportFormat format);

} // namespace culprit
