#include "sys/Http.h"

#include "sys/Files.h"
#include "sys/Interrupt.h"
#include "sys/Progress.h"
#include "text/Display.h"
#include "text/Regex.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <array>

namespace culprit {
namespace {

constexpr size_t mostBytes = size_t{512} << 20;
constexpr int mostAttempts = 4;
constexpr int mostRedirects = 5;
constexpr double longestWait = 90;

/// curl also takes a URL without a scheme, which looks like the path of a file.
std::string forMessages(const std::string &url) {
  return isUrl(url) ? withoutCredentials(url) : withoutCredentials("x://" + url).substr(4);
}

struct Transfer {
  HttpResponse response;
  CURLcode code = CURLE_OK;
  std::string error;
  std::string redirect;
  std::string url;
  Clock::time_point started = Clock::now();
};

size_t onBody(char *bytes, size_t /*one*/, size_t size, void *transfer) {
  std::string &body = static_cast<Transfer *>(transfer)->response.body;
  return body.size() + size > mostBytes ? 0 : (body.append(bytes, size), size);
}

int onProgress(void *self, curl_off_t total, curl_off_t done, curl_off_t /*toSend*/,
               curl_off_t /*sent*/) {
  constexpr curl_off_t width = 20;
  const Transfer &transfer = *static_cast<Transfer *>(self);
  if (secondsSince(transfer.started) > 1) {
    const auto filled = static_cast<size_t>(total > 0 ? std::min(width, done * width / total) : 0);
    showStatus(fmt::format("[{:<20}] {} of {}", std::string(filled, '#'), formatSize(done),
                           forMessages(transfer.url)));
  }
  return shouldStop() ? 1 : 0;
}

Transfer perform(const HttpRequest &request) {
  [[maybe_unused]] static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  // One handle for each thread keeps its connections open.
  thread_local const std::unique_ptr<CURL, void (*)(CURL *)> handle(curl_easy_init(),
                                                                    curl_easy_cleanup);
  std::unique_ptr<curl_slist, void (*)(curl_slist *)> headers(nullptr, curl_slist_free_all);
  Strings lines = request.headers;
  addOnce(lines, request.credentials);
  for (const std::string &line : lines)
    headers.reset(curl_slist_append(headers.release(), line.c_str()));

  Transfer transfer = {.url = request.url};
  std::array<char, CURL_ERROR_SIZE> error{};
  CURL *curl = handle.get();
  curl_easy_reset(curl);
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "culprit");
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 20L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 60L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, 1800L);
  curl_easy_setopt(curl, CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(mostBytes));
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, error.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, onBody);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, onProgress);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  if (const std::string authorities = environmentValue("SSL_CERT_FILE"); !authorities.empty())
    curl_easy_setopt(curl, CURLOPT_CAINFO, authorities.c_str());
  if (request.method != "GET") {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.c_str());
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  }
  transfer.code = curl_easy_perform(curl);
  clearStatus();
  transfer.error = error[0] != '\0' ? error.data() : curl_easy_strerror(transfer.code);
  const char *redirect = nullptr;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &transfer.response.status);
  curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &redirect);
  transfer.redirect = redirect != nullptr ? redirect : "";
  for (curl_header *header = nullptr;
       (header = curl_easy_nextheader(curl, CURLH_HEADER, /*request=*/-1, header)) != nullptr;)
    transfer.response.headers[toLower(header->name)] = trim(header->value);
  curl_easy_reset(curl);
  checkInterrupt();
  return transfer;
}

/// How long the server asks us to wait; empty where the reply is no rate limit.
std::optional<double> rateLimitOf(const HttpResponse &response) {
  const std::string after = response.header("retry-after");
  if (response.status != 403 && response.status != 429 && (response.status != 503 || after.empty()))
    return std::nullopt;
  // It is a number of seconds, or a date.
  if (!after.empty())
    return std::max<double>(
        1, static_cast<double>(isDigit(after[0])
                                   ? toNumber(after)
                                   : curl_getdate(after.c_str(), nullptr) - std::time(nullptr)));
  if (response.header("x-ratelimit-remaining") == "0")
    return std::max<double>(1, static_cast<double>(toNumber(response.header("x-ratelimit-reset")) -
                                                   std::time(nullptr) + 1));
  if (contains(response.body, "secondary rate limit"))
    return 60;
  return response.status == 429 ? std::optional(2.0) : std::nullopt;
}

void refuseIfHopeless(const Transfer &transfer) {
  const std::string url = forMessages(transfer.url);
  if (transfer.code == CURLE_WRITE_ERROR || transfer.code == CURLE_FILESIZE_EXCEEDED)
    throw Error(fmt::format("{} is larger than {} MiB; download it yourself and give the file", url,
                            mostBytes >> 20));
  if (transfer.code == CURLE_PEER_FAILED_VERIFICATION || transfer.code == CURLE_SSL_CACERT_BADFILE)
    throw Error(fmt::format("the certificate of {} cannot be verified ({}); set SSL_CERT_FILE to a "
                            "file that holds the certificate of the authority that signed it",
                            url, transfer.error));
  if (transfer.code == CURLE_UNSUPPORTED_PROTOCOL || transfer.code == CURLE_URL_MALFORMAT)
    throw Error(fmt::format("'{}' is not an http or https URL; check its spelling, and that any "
                            "password in it is percent-encoded",
                            url));
}

Transfer performWithRetries(const HttpRequest &request) {
  const std::string url = forMessages(request.url);
  for (int attempt = 1;; ++attempt) {
    Transfer transfer = perform(request);
    refuseIfHopeless(transfer);
    const auto limit = rateLimitOf(transfer.response);
    if (transfer.code == CURLE_OK && transfer.response.status < 500 && !limit)
      return transfer;
    if (limit && (*limit > longestWait || attempt == mostAttempts))
      throw Unreachable(fmt::format("{} is rate-limiting requests; try again in {}{}",
                                    originOf(url), formatDuration(*limit),
                                    request.credentials.empty() ? ", or use a token" : ""));
    // A write that may have arrived must not be repeated.
    if (!limit && (attempt == mostAttempts || request.method != "GET"))
      throw Unreachable(
          transfer.code != CURLE_OK
              ? fmt::format("cannot fetch {}: {}; check the URL, the network and the proxy", url,
                            transfer.error)
              : fmt::format(
                    "{} answers with HTTP {}; the fault is on the server, so try again later", url,
                    transfer.response.status));
    if (limit)
      announce(fmt::format("{} limits the rate of requests; waiting {} before the next one",
                           originOf(url), formatDuration(*limit)));
    sleepInterruptibly(limit.value_or(0.25 * (1 << (attempt - 1))));
  }
}

} // namespace

std::string HttpResponse::header(const std::string &name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

bool HttpResponse::isWebPage() const {
  const std::string start = toLower(trimLeft(body).substr(0, 20));
  return contains(header("content-type"), "text/html") || start.starts_with("<!doctype html") ||
         start.starts_with("<html");
}

HttpResponse fetch(const HttpRequest &original) {
  HttpRequest request = original;
  for (int redirects = 0; redirects <= mostRedirects; ++redirects) {
    Transfer transfer = performWithRetries(request);
    if (transfer.redirect.empty() || request.method != "GET" || !request.followRedirects)
      return std::move(transfer.response);
    if (request.url.starts_with("https:") && !transfer.redirect.starts_with("https:"))
      throw Error(fmt::format("{} redirects to a connection without TLS; give that URL yourself if "
                              "you trust it",
                              forMessages(request.url)));
    if (originOf(transfer.redirect) != originOf(request.url))
      request.credentials.clear();
    request.url = transfer.redirect;
  }
  throw Error(fmt::format("{} redirects in a loop; check the URL", forMessages(original.url)));
}

bool isUrl(std::string_view text) {
  static const Regex scheme("^[A-Za-z][A-Za-z0-9+]*://");
  return scheme.matches(text);
}

std::string originOf(const std::string &url) {
  const std::unique_ptr<CURLU, void (*)(CURLU *)> parsed(curl_url(), curl_url_cleanup);
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK)
    return "";
  const auto part = [&](CURLUPart which) {
    char *text = nullptr;
    curl_url_get(parsed.get(), which, &text, CURLU_DEFAULT_PORT);
    const std::unique_ptr<char, void (*)(void *)> owner(text, curl_free);
    return text != nullptr ? toLower(text) : "";
  };
  return fmt::format("{}://{}:{}", part(CURLUPART_SCHEME), part(CURLUPART_HOST),
                     part(CURLUPART_PORT));
}

std::string withoutCredentials(const std::string &url) {
  // What follows a colon and is no port is a password, even if its slashes are not escaped.
  static const Regex rawPassword(R"((?s)^((?:\w[\w+]*://)?)[^/?#:@\[]*:\d*[^\d/?#].*@)");
  static const Regex user(R"(^(\w[\w+]*://)[^/?#]*@)");
  // The rest of such a password may have been taken for a query, and cut off.
  static const Regex cutPassword(R"((?s)^(\w[\w+]*://)[^/?#:\[]*:\d*[^\d/?#].*)");
  static const Regex query(R"(\?[^#]*|#[^/?][^?]*=.*)");
  static const Regex pageNumber(R"(^(?:pr|check_run_id)=\d+$)");
  if (!isUrl(url) && !rawPassword.matches(url))
    return url;
  std::string bare = user.replaceAll(url, "\\1");
  bare = cutPassword.replaceAll(rawPassword.replaceAll(bare, "\\1"), "\\1...");
  Strings kept = split(query.search(bare)[0], "?&");
  std::erase_if(kept, [](const std::string &part) { return !pageNumber.matches(part); });
  bare = query.replaceAll(bare, "");
  if (!kept.empty())
    bare.insert(std::min(bare.find('#'), bare.size()), "?" + join(kept, "&"));
  return bare;
}

std::string escapeForUrl(std::string_view text) {
  const std::unique_ptr<char, void (*)(void *)> escaped(
      curl_easy_escape(nullptr, std::string(text).c_str(), static_cast<int>(text.size())),
      curl_free);
  return escaped ? escaped.get() : "";
}

} // namespace culprit
