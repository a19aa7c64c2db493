// lit's --output, and the JSON arrays in which premerge and GitHub's API keep comments.

#include "log/containers/Containers.h"

#include "culprit/support/Error.h"
#include "log/Limits.h"
#include "log/Scanner.h"
#include "text/Json.h"

#include <fmt/format.h>

#include <istream>

namespace culprit {
namespace {

/// Lets the JSON parser pull from a source, and bounds the strings that it holds in memory.
class SourceBuffer : public std::streambuf {
public:
  explicit SourceBuffer(const ByteSource &source) : source(source) {}

  size_t sinceLastValue = 0;

protected:
  int_type underflow() override {
    chunk = source();
    if (!std::exchange(started, true))
      chunk.erase(0, chunk.find_first_of("[{"));
    // lit escapes everything beyond ASCII, so other bytes are damage, which the parser refuses.
    std::ranges::replace_if(
        chunk, [](char c) { return static_cast<unsigned char>(c) > 0x7F; }, '?');
    sinceLastValue += chunk.size();
    if (sinceLastValue > limits::inMemoryBytes)
      throw Error(fmt::format("the JSON holds a string of more than {} MiB; give lit's own output",
                              limits::inMemoryBytes >> 20));
    setg(chunk.data(), chunk.data(), chunk.data() + chunk.size());
    return chunk.empty() ? traits_type::eof() : traits_type::to_int_type(chunk[0]);
  }

private:
  const ByteSource &source;
  std::string chunk;
  bool started = false;
};

bool isLitJson(std::string_view head) {
  static const Regex start(
      R"re(^(?:[^{\[\n]*\n){0,4}\s*(?:\{\s*"(?:__version__|elapsed|tests)"|\[\s*\{\s*"(?:body|id|url)"))re");
  return start.matches(head);
}

void readLitJson(const ByteSource &source, Collector &collector, int /*depth*/) {
  SourceBuffer buffer(source);
  std::istream stream(&buffer);
  bool finished = false;
  // Each entry is dropped once read, so memory does not grow with the file.
  const auto onEvent = [&](int depth, Json::parse_event_t event, const Json &value) {
    buffer.sinceLastValue = 0;
    if (depth > limits::documentDepth)
      throw Error("the JSON is nested more deeply than any result file; give lit's own output");
    finished = depth == 0 && (event == Json::parse_event_t::object_end ||
                              event == Json::parse_event_t::array_end);
    if (event != Json::parse_event_t::object_end || depth > 2)
      return true;
    if (const std::string code = textOf(value, "code"); isFailingCode(code))
      scanTestOutput(textOf(value, "name"), code, textOf(value, "output"), collector);
    else if (const std::string body = textOf(value, "body"); !body.empty())
      scanText(bytesOf(body), /*webPage=*/false, collector);
    collector.log.progress.addResult(textOf(value, "name"), textOf(value, "code"));
    if (depth == 0 && value.contains("tests"))
      collector.log.progress.endResultFile();
    collector.log.recognised |= value.contains("code") || value.contains("tests");
    return false;
  };
  try {
    [[maybe_unused]] const Json emptied = Json::parse(stream, onEvent);
  } catch (const Json::exception &) {
    if (finished) // only text after the document was wrong
      return;
    collector.log.cut = true;
    collector.addNotice("The JSON is cut or damaged; later tests are missing.");
    collector.addUnexplained("the result file ends before any failure");
  }
}

} // namespace

const Container litJsonContainer = {isLitJson, readLitJson};

} // namespace culprit
