// A saved e-mail.

#include "log/containers/Containers.h"

#include "culprit/support/Error.h"
#include "log/Limits.h"
#include "log/Scanner.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>

namespace culprit {
namespace {

struct Part {
  std::string headers;
  std::string_view body;

  std::string header(std::string_view name) const {
    return Regex(fmt::format("(?im)^{}: *(.*?)\r?$", name)).search(headers).str(1);
  }
};

Part splitPart(std::string_view text) {
  static const Regex blankLine(R"((?:^|\n)[ \t]*\r?\n)");
  static const Regex folding(R"(\r?\n[ \t]+)");
  const Match blank = blankLine.search(text);
  const size_t end = blank ? blank[0].data() - text.data() : text.size();
  return {folding.replaceAll(text.substr(0, end), " "), text.substr(end + blank[0].size())};
}

std::string fromQuotedPrintable(std::string_view encoded) {
  static const Regex softBreak(R"(=[ \t]*\r?\n)");
  const std::string text = softBreak.replaceAll(encoded, "");
  std::string decoded;
  for (size_t index = 0; index < text.size(); ++index) {
    const bool escape = text[index] == '=' && index + 2 < text.size() &&
                        llvm::isHexDigit(text[index + 1]) && llvm::isHexDigit(text[index + 2]);
    decoded += escape ? static_cast<char>(llvm::hexFromNibbles(text[index + 1], text[index + 2]))
                      : text[index];
    index += escape ? 2 : 0;
  }
  return decoded;
}

std::string fromBase64(std::string_view encoded) {
  std::string digits(encoded.substr(0, encoded.find('=')));
  std::erase_if(digits, [](char c) { return !isLetter(c) && !isDigit(c) && c != '+' && c != '/'; });
  if (digits.size() % 4 == 1) // cut short
    digits.pop_back();
  digits.append((4 - digits.size() % 4) % 4, '=');
  std::vector<char> bytes;
  llvm::consumeError(llvm::decodeBase64(digits, bytes));
  return {bytes.begin(), bytes.end()};
}

/// A header without RFC 2047's encoded words.
std::string decodeHeader(const std::string &header) {
  static const Regex word(R"(=\?[^?]+\?([BbQq])\?([^?]*)\?=)");
  const std::string joined = replaceAll(header, "?= =?", "?==?");
  std::string decoded = joined;
  for (const Match &match : word.searchAll(std::string_view(joined).substr(0, limits::fieldLength)))
    decoded =
        replaceAll(decoded, match[0],
                   toLower(match[1]) == "b" ? fromBase64(match[2])
                                            : fromQuotedPrintable(replaceAll(match[2], "_", " ")));
  return decoded;
}

void readPart(const Part &part, Collector &collector, int depth, int nesting) {
  static const Regex boundaryParameter(R"re((?i)^multipart/.*boundary=(?:"([^"]+)"|([^\s;]+)))re");
  const std::string type = part.header("Content-Type");
  const Match boundary = boundaryParameter.search(type);
  if (!boundary) {
    const std::string encoding = toLower(trim(part.header("Content-Transfer-Encoding")));
    std::string body(part.body);
    if (encoding == "base64")
      body = fromBase64(body);
    else if (encoding == "quoted-printable")
      body = fromQuotedPrintable(body);
    if (toLower(type).starts_with("text/html"))
      scanText(bytesOf(body), /*webPage=*/true, collector);
    else
      readAnyContainer(bytesOf(body), collector, depth);
    return;
  }
  if (nesting > limits::containerDepth)
    throw Error("the e-mail's parts are nested too deeply; save its text and give that");
  const std::string delimiter = fmt::format("--{}", boundary.firstGroup());
  for (size_t at = part.body.find(delimiter); at != std::string_view::npos;) {
    const size_t start = part.body.find('\n', at);
    if (start == std::string_view::npos)
      break;
    at = part.body.find(delimiter, start);
    readPart(splitPart(part.body.substr(start + 1, at - start - 1)), collector, depth, nesting + 1);
    // The alternatives say the same, and the plainest comes first.
    if (contains(toLower(type), "multipart/alternative"))
      break;
  }
}

bool recognises(std::string_view head) {
  static const Regex firstLine(R"(^(?:From \S|[A-Za-z][\w-]*:))");
  static const Regex mime(R"((?im)^(?:Content-Transfer-Encoding:|Content-Type: *multipart/))");
  return firstLine.matches(head) && mime.matches(splitPart(head).headers);
}

void read(const ByteSource &source, Collector &collector, int depth) {
  std::string text;
  for (std::string_view chunk = source(); !chunk.empty(); chunk = source())
    if (text.append(chunk).size() > limits::inMemoryBytes)
      throw Error(fmt::format("the e-mail is larger than {} MiB; save its log and give that",
                              limits::inMemoryBytes >> 20));
  const Part message = splitPart(text);
  readPart(message, collector, depth, 0);
  const std::string subject = decodeHeader(message.header("Subject"));
  if (contains(subject, "(PR #"))
    scanText(bytesOf(subject), /*webPage=*/false, collector);
}

} // namespace

const Container mailContainer = {recognises, read};

} // namespace culprit
