#pragma once

#include "culprit/support/Error.h"
#include "text/Text.h"

#include <map>

namespace culprit {

struct HttpRequest {
  std::string url;
  std::string method = "GET";
  Strings headers;
  std::string body;
  /// A header that goes to this URL's origin only, and never after a redirect to another.
  std::string credentials;
  bool followRedirects = true;
};

struct HttpResponse {
  long status = 0;
  /// By lower-case name.
  std::map<std::string, std::string> headers;
  std::string body;

  bool ok() const { return status / 100 == 2; }
  std::string header(const std::string &name) const;
  bool isWebPage() const;
};

/// No usable reply came, after every retry.
class Unreachable : public Error {
public:
  using Error::Error;
};

/// Speaks only http and https, verifies TLS, honours the proxy variables, follows redirects, and
/// retries a GET that fails or is rate-limited. Returns any reply below 500.
HttpResponse fetch(const HttpRequest &request);

bool isUrl(std::string_view text);
/// "scheme://host:port", or "" for a malformed URL.
std::string originOf(const std::string &url);
/// The URL as it may be shown or stored: without a user, a password or a query, but for the numbers
/// with which GitHub names a page. The path of a file is returned as it is.
std::string withoutCredentials(const std::string &url);
std::string escapeForUrl(std::string_view text);

} // namespace culprit
