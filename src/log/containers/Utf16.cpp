// What PowerShell's `>` writes.

#include "log/containers/Containers.h"

#include <llvm/Support/ConvertUTF.h>

namespace culprit {
namespace {

/// Whether every other byte from `first` on is zero, as in ASCII text without a byte order mark.
bool hasZeroesFrom(std::string_view head, size_t first) {
  constexpr size_t sample = 16;
  for (size_t index = 0; index < sample; ++index)
    if (index >= head.size() || (head[index] == '\0') != (index % 2 == first))
      return false;
  return true;
}

bool isBigEndian(std::string_view head) {
  return head.starts_with("\xFE\xFF") || hasZeroesFrom(head, 0);
}

bool recognises(std::string_view head) {
  return head.starts_with("\xFF\xFE") || hasZeroesFrom(head, 1) || isBigEndian(head);
}

/// Converts and removes the whole characters of `bytes`.
std::string convert(std::string &bytes, bool bigEndian) {
  std::vector<llvm::UTF16> units(bytes.size() / 2);
  for (size_t index = 0; index < units.size(); ++index)
    units[index] = static_cast<unsigned char>(bytes[2 * index + (bigEndian ? 0 : 1)]) << 8 |
                   static_cast<unsigned char>(bytes[2 * index + (bigEndian ? 1 : 0)]);
  std::string text(units.size() * 3, '\0');
  const llvm::UTF16 *from = units.data();
  auto *to = reinterpret_cast<llvm::UTF8 *>(text.data());
  llvm::ConvertUTF16toUTF8(&from, from + units.size(), &to, to + text.size(),
                           llvm::lenientConversion);
  text.resize(reinterpret_cast<char *>(to) - text.data());
  bytes.erase(0, 2 * (from - units.data()));
  return text;
}

void read(const ByteSource &source, Collector &collector, int depth) {
  std::string pending(source());
  const bool bigEndian = isBigEndian(pending);
  std::string text;
  const ByteSource converted = [&]() -> std::string_view {
    while ((text = convert(pending, bigEndian)).empty()) {
      const std::string_view chunk = source();
      if (chunk.empty())
        break;
      pending += chunk;
    }
    return text;
  };
  readAnyContainer(converted, collector, depth);
}

} // namespace

const Container utf16Container = {recognises, read};

} // namespace culprit
