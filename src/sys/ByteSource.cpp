#include "culprit/support/ByteSource.h"

#include "culprit/support/Error.h"

#include <fmt/format.h>

#include <cstring>
#include <memory>
#include <utility>

namespace culprit {
namespace {

constexpr size_t chunkSize = size_t{1} << 17;

[[noreturn]] void failToRead(const std::string &path) {
  throw Error(fmt::format("cannot read '{}': {}; give a log file, '-' for standard input, or a URL",
                          path, std::strerror(errno)));
}

} // namespace

ByteSource bytesOf(std::string_view text) {
  return [text]() mutable {
    const std::string_view chunk = text.substr(0, chunkSize);
    text.remove_prefix(chunk.size());
    return chunk;
  };
}

ByteSource bytesOfFile(const std::string &path) {
  FILE *opened = path == "-" ? stdin : std::fopen(path.c_str(), "rbe");
  if (opened == nullptr)
    failToRead(path);
  const std::shared_ptr<FILE> file(opened, [](FILE *finished) {
    if (finished != stdin)
      std::fclose(finished);
  });
  return [file, path, buffer = std::string(chunkSize, '\0')]() mutable {
    const size_t size = std::fread(buffer.data(), 1, buffer.size(), file.get());
    if (std::ferror(file.get()) != 0)
      failToRead(path);
    return std::string_view(buffer.data(), size);
  };
}

} // namespace culprit
