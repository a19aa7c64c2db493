// A saved e-mail.

#include "log/containers/Containers.h"

#include "culprit/support/Error.h"
#include "log/Limits.h"
#include "log/Scanner.h"

#include <fmt/core.h>
#include <gmime/gmime.h>

#include <mutex>

namespace culprit {
namespace {

template <typename Object> auto owned(Object *object) {
  return std::unique_ptr<Object, void (*)(void *)>(object, g_object_unref);
}

/// A stream in memory that holds the part's content, as UTF-8 where it names a character set.
auto contentOf(GMimePart *part) {
  auto memory = owned(g_mime_stream_mem_new());
  const auto filtered = owned(g_mime_stream_filter_new(memory.get()));
  if (const char *charset = g_mime_object_get_content_type_parameter(GMIME_OBJECT(part), "charset"))
    if (const auto filter = owned(g_mime_filter_charset_new(charset, "UTF-8")))
      g_mime_stream_filter_add(GMIME_STREAM_FILTER(filtered.get()), filter.get());
  if (GMimeDataWrapper *content = g_mime_part_get_content(part))
    g_mime_data_wrapper_write_to_stream(content, filtered.get());
  g_mime_stream_flush(filtered.get());
  return memory;
}

void readPart(GMimeObject *part, Collector &collector, int depth, int nesting) {
  if (nesting > limits::mailParts)
    throw Error("the e-mail's parts are nested too deeply; save its text and give that");
  if (GMIME_IS_MESSAGE_PART(part)) {
    if (GMimeMessage *forwarded = g_mime_message_part_get_message(GMIME_MESSAGE_PART(part)))
      readPart(g_mime_message_get_mime_part(forwarded), collector, depth, nesting + 1);
  } else if (GMIME_IS_MULTIPART(part)) {
    int count = g_mime_multipart_get_count(GMIME_MULTIPART(part));
    // The alternatives say the same, and the plainest comes first.
    if (g_mime_content_type_is_type(part->content_type, "multipart", "alternative") != 0)
      count = std::min(count, 1);
    for (int index = 0; index < count; ++index)
      readPart(g_mime_multipart_get_part(GMIME_MULTIPART(part), index), collector, depth,
               nesting + 1);
  } else if (GMIME_IS_PART(part)) {
    const auto content = contentOf(GMIME_PART(part));
    const GByteArray *bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(content.get()));
    const ByteSource source = bytesOf({reinterpret_cast<const char *>(bytes->data), bytes->len});
    if (g_mime_content_type_is_type(part->content_type, "text", "html") != 0)
      scanText(source, /*webPage=*/true, collector);
    else
      readAnyContainer(source, collector, depth);
  }
}

bool recognises(std::string_view head) {
  static const Regex headers(R"((?i)^(?:From \S.*\n)?(?:[a-z][\w-]*:.*\n(?:[ \t]+\S.*\n)*)*)"
                             R"((?:Content-Transfer-Encoding:|Content-Type:\s*multipart/))");
  return headers.matches(head);
}

void read(const ByteSource &source, Collector &collector, int depth) {
  static std::once_flag started;
  std::call_once(started, g_mime_init);
  const auto stream = owned(g_mime_stream_mem_new());
  size_t size = 0;
  for (std::string_view chunk = source(); !chunk.empty(); chunk = source()) {
    size += chunk.size();
    if (size > limits::inMemoryBytes)
      throw Error(fmt::format("the e-mail is larger than {} MiB; save its log and give that",
                              limits::inMemoryBytes >> 20));
    g_mime_stream_write(stream.get(), chunk.data(), chunk.size());
  }
  g_mime_stream_reset(stream.get());
  const auto parser = owned(g_mime_parser_new_with_stream(stream.get()));
  const auto message = owned(g_mime_parser_construct_message(parser.get(), nullptr));
  if (!message)
    throw Error("the e-mail's headers are damaged; save its text and give that");
  readPart(g_mime_message_get_mime_part(message.get()), collector, depth, 0);
  if (const char *subject = g_mime_message_get_subject(message.get());
      subject != nullptr && contains(subject, "(PR #"))
    scanText(bytesOf(subject), /*webPage=*/false, collector);
}

} // namespace

const Container mailContainer = {recognises, read};

} // namespace culprit
