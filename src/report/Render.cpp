
#include "report/Document.h"
#include "report/ReportJson.h"
#include "text/Display.h"

namespace culprit {
namespace {

template <typename Subject> std::string renderAny(const Subject &subject, ReportFormat format) {
  return format == ReportFormat::Json ? escapeInvisible(dumpJson(toJson(subject), 2)) + "\n"
                                      : render(describe(subject), format);
}

} // namespace

std::string render(const Document &document, ReportFormat format) {
  if (format == ReportFormat::Html)
    return toHtml(document.withLinks());
  return format == ReportFormat::Markdown ? toMarkdown(document.withLinks())
                                          : toText(document, format == ReportFormat::ColouredText);
}

std::string render(const Report &report, ReportFormat format) { return renderAny(report, format); }

std::string render(const std::vector<TestMapping> &mappings, ReportFormat format) {
  return renderAny(mappings, format);
}

} // namespace culprit
