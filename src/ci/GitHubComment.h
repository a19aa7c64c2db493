#pragma once

#include "ci/GitHub.h"

namespace culprit {

/// What fits into a comment beside culprit's own mark.
constexpr size_t mostCommentBytes = 65'000;

/// Writes culprit's one comment on the pull request, or edits it, and returns its URL. Throws Error
/// unless GitHub says that the pull request was merged as `commit`.
std::string postComment(const GitHub &github, int pullRequest, const std::string &commit,
                        const std::string &markdown);

} // namespace culprit
