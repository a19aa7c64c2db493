#pragma once

#include "culprit/model/Problem.h"
#include "culprit/model/Verdict.h"

namespace culprit {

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

} // namespace culprit
