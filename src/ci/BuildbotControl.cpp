// The part of Buildbot that acts on a master, where the rest only reads.

#include "ci/Buildbot.h"

#include "text/Regex.h"

#include <fmt/format.h>
#include <llvm/Support/Base64.h>

namespace culprit {
namespace {

constexpr auto howToLogIn = "set CULPRIT_BUILDBOT_USER and CULPRIT_BUILDBOT_PASSWORD";

} // namespace

void Buildbot::logIn() {
  static const Regex loopback(R"(^http://(?:localhost|127\.[\d.]+|\[::1\])[:/])");
  const std::string user = environmentValue("CULPRIT_BUILDBOT_USER");
  const std::string token = environmentValue("CULPRIT_BUILDBOT_TOKEN");
  if (user.empty() && token.empty())
    return;
  if (!root.starts_with("https:") && !loopback.matches(root))
    throw Error(
        fmt::format("{} does not use TLS, so anyone on the way could read the login; give "
                    "its https address, or that of a tunnel from localhost, as 'ssh -L' makes",
                    root));
  HttpRequest request = {.url = address + "auth/login", .followRedirects = false};
  if (user.empty()) {
    // Servers log URLs. Buildbot reads a posted form as it reads a query.
    request.method = "POST";
    request.body = "token=" + escapeForUrl(token);
  } else {
    request.credentials =
        "Authorization: Basic " +
        llvm::encodeBase64(user + ":" + environmentValue("CULPRIT_BUILDBOT_PASSWORD"));
  }
  const HttpResponse response = fetch(request);
  const std::string cookie = response.header("set-cookie");
  if (response.status >= 400 || cookie.empty())
    throw Error(fmt::format("{} refuses {} (HTTP {}); {}", root,
                            user.empty() ? "CULPRIT_BUILDBOT_TOKEN, which not every master takes"
                                         : "the login",
                            response.status, howToLogIn));
  session = "Cookie: " + cookie.substr(0, cookie.find(';'));
}

Json Buildbot::control(const std::string &path, const char *method, const Json &parameters) {
  const HttpResponse response =
      fetch({.url = address + "api/v2/" + path,
             .method = "POST",
             .headers = {"Content-Type: application/json"},
             .body = dumpJson(
                 {{"jsonrpc", "2.0"}, {"id", 1}, {"method", method}, {"params", parameters}}),
             .credentials = session});
  const Json reply = Json::parse(response.body, nullptr, /*allow_exceptions=*/false);
  if (response.status == 401 || response.status == 403)
    throw Error(fmt::format("{} does not let {} {} builds; {}", root,
                            session.empty() ? "anonymous users" : "this user", method, howToLogIn));
  if (!response.ok() || !reply.contains("result"))
    throw Error(fmt::format(
        "{} refuses to {} a build (HTTP {}: {}); the master's twistd.log may say why", root, method,
        response.status, dumpJson(member(member(reply, "error"), "message"))));
  return reply["result"];
}

} // namespace culprit
