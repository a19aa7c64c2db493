#pragma once

#include "culprit/model/Report.h"

namespace culprit {

enum class ReportFormat : std::uint8_t { Text, ColouredText, Markdown, Json, Html };

/// Text from logs and commits is escaped for the format.
std::string render(const Report &report, ReportFormat format);
std::string render(const std::vector<TestMapping> &mappings, ReportFormat format);

} // namespace culprit
