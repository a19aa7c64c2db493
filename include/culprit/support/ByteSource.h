#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace culprit {

/// Yields a stream's next bytes, valid until the next call, and nothing at its end.
using ByteSource = std::function<std::string_view()>;

/// `text` must outlive the source.
ByteSource bytesOf(std::string_view text);
/// "-" is standard input. Throws Error where the file cannot be read.
ByteSource bytesOfFile(const std::string &path);

} // namespace culprit
