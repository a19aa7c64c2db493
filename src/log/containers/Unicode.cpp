// Text whose byte order mark names its encoding, such as the UTF-16 that PowerShell's `>` writes.

#include "log/containers/Containers.h"

#include "culprit/support/Error.h"

#include <fmt/format.h>
#include <unicode/ucnv.h>

#include <array>

namespace culprit {
namespace {

const char *encodingOf(std::string_view head) {
  UErrorCode status = U_ZERO_ERROR;
  return ucnv_detectUnicodeSignature(head.data(), static_cast<int>(head.size()), nullptr, &status);
}

bool isUnicode(std::string_view head) { return encodingOf(head) != nullptr; }

void readUnicode(const ByteSource &source, Collector &collector, int depth) {
  std::string_view pending = source();
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer from(ucnv_open(encodingOf(pending), &status));
  const icu::LocalUConverterPointer to(ucnv_open("UTF-8", &status));
  if (U_FAILURE(status) != 0)
    throw Error(fmt::format("cannot read text in {}; save it as UTF-8", encodingOf(pending)));
  std::array<UChar, 1024> pivot{};
  UChar *pivotRead = pivot.data();
  UChar *pivotWritten = pivot.data();
  std::string text(size_t{1} << 17, '\0');
  bool ended = false;
  const ByteSource converted = [&] {
    char *written = text.data();
    while (written == text.data() && !ended) {
      // After an overflow, ICU still holds text of the last chunk.
      if (pending.empty() && status != U_BUFFER_OVERFLOW_ERROR) {
        pending = source();
        ended = pending.empty();
        continue;
      }
      const char *next = pending.data();
      status = U_ZERO_ERROR;
      ucnv_convertEx(to.getAlias(), from.getAlias(), &written, text.data() + text.size(), &next,
                     next + pending.size(), pivot.data(), &pivotRead, &pivotWritten,
                     pivot.data() + pivot.size(), /*reset=*/0, /*flush=*/0, &status);
      if (U_FAILURE(status) != 0 && status != U_BUFFER_OVERFLOW_ERROR)
        throw Error(
            fmt::format("cannot read the text ({}); save it as UTF-8", u_errorName(status)));
      pending.remove_prefix(next - pending.data());
    }
    return std::string_view(text.data(), written);
  };
  readAnyContainer(converted, collector, depth);
}

} // namespace

const Container unicodeContainer = {isUnicode, readUnicode};

} // namespace culprit
