// Compressed logs, and the zip of a premerge job's artifacts.

#include "log/containers/Containers.h"

#include "culprit/support/Error.h"
#include "log/Limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

namespace culprit {
namespace {

bool isArchive(std::string_view head) {
  return head.starts_with("\x1f\x8b") || head.starts_with("PK\x03\x04") ||
         head.starts_with("\xFD"
                          "7zXZ") ||
         head.starts_with("\x28\xB5\x2F\xFD");
}

class Unpacker {
public:
  explicit Unpacker(const ByteSource &source) : source(source) {
    archive_read_support_filter_gzip(reader.get());
    archive_read_support_filter_xz(reader.get());
    archive_read_support_filter_zstd(reader.get());
    archive_read_support_format_zip_streamable(reader.get());
    archive_read_support_format_tar(reader.get());
    archive_read_support_format_raw(reader.get());
    archive_read_support_format_empty(reader.get());
    check(archive_read_open(reader.get(), this, nullptr, supply, nullptr));
  }

  /// The name of the next member; none at the end.
  std::optional<std::string> next() {
    archive_entry *entry = nullptr;
    if (!damage.empty() || check(archive_read_next_header(reader.get(), &entry)) != ARCHIVE_OK)
      return std::nullopt;
    const char *name = archive_entry_pathname(entry);
    return name != nullptr ? name : "";
  }

  std::string_view read() {
    const la_ssize_t size =
        damage.empty() ? check(archive_read_data(reader.get(), buffer.data(), buffer.size())) : 0;
    if (size <= 0)
      return {};
    unpacked += size;
    if (unpacked > limits::unpackedBytes ||
        (unpacked > limits::freelyUnpacked && unpacked / limits::packingRatio > packed))
      throw Error("the input unpacks to far more than any log; if it really is one, unpack it "
                  "and give the file itself");
    return {buffer.data(), static_cast<size_t>(size)};
  }

  /// Why the archive ended early, if it did.
  std::string damage;

private:
  static la_ssize_t supply(archive * /*reader*/, void *self, const void **bytes) {
    auto &unpacker = *static_cast<Unpacker *>(self);
    try {
      const std::string_view chunk = unpacker.source();
      unpacker.packed += chunk.size();
      *bytes = chunk.data();
      return static_cast<la_ssize_t>(chunk.size());
    } catch (...) {
      unpacker.thrown = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  la_ssize_t check(la_ssize_t status) {
    if (thrown)
      std::rethrow_exception(thrown);
    if (status < ARCHIVE_WARN) {
      const char *why = archive_error_string(reader.get());
      damage = why != nullptr ? why : "unreadable data";
    }
    return status == ARCHIVE_WARN ? ARCHIVE_OK : status;
  }

  const ByteSource &source;
  std::unique_ptr<archive, int (*)(archive *)> reader{archive_read_new(), archive_read_free};
  std::string buffer = std::string(size_t{1} << 16, '\0');
  std::uint64_t packed = 0;
  std::uint64_t unpacked = 0;
  std::exception_ptr thrown;
};

void readArchive(const ByteSource &source, Collector &collector, int depth) {
  // An artifact also holds files that may quote errors without being results.
  static const Regex notResults(R"((?:^|/)(?:reproducers/|sccache|__MACOSX/)|\.ninja_log$|/$)");
  Unpacker unpacker(source);
  while (const auto name = unpacker.next()) {
    if (!notResults.matches(*name))
      readAnyContainer([&] { return unpacker.read(); }, collector, depth);
    while (!unpacker.read().empty()) {
    }
  }
  if (unpacker.damage.empty())
    return;
  if (!collector.log.recognised)
    throw Error(fmt::format("the archive is damaged ({}); download it again", unpacker.damage));
  collector.log.cut = true;
  collector.addNotice(
      fmt::format("The archive is damaged ({}), so its end is missing.", unpacker.damage));
}

} // namespace

const Container archiveContainer = {isArchive, readArchive};

} // namespace culprit
