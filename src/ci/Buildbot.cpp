#include "ci/Buildbot.h"

#include "ci/LogLines.h"
#include "sys/Interrupt.h"
#include "sys/Progress.h"
#include "text/Regex.h"

#include <fmt/format.h>

#include <fstream>
#include <unistd.h>

namespace culprit {
namespace {

constexpr auto wantedProperties =
    "property=revision&property=got_revision&property=buildername&property=workername";

BuildResult resultOf(const Json &object) {
  return static_cast<BuildResult>(std::clamp<std::int64_t>(
      numberOf(object, "results", std::int64_t{Running}), Running, Cancelled));
}

std::string propertyOf(const Json &build, const char *name) {
  const Json &pair = member(member(build, "properties"), name);
  if (!pair.is_array() || pair.empty())
    return "";
  // With several codebases, got_revision is a map.
  const Json &value = pair[0].is_object() && !pair[0].empty() ? pair[0].front() : pair[0];
  return value.is_string() ? value.get<std::string>() : "";
}

BotBuild buildOf(const Json &json) {
  return {numberOf<int>(json, "builderid"),
          numberOf<int>(json, "number"),
          resultOf(json),
          propertyOf(json, "buildername"),
          propertyOf(json, "workername"),
          propertyOf(json, "revision"),
          propertyOf(json, "got_revision"),
          numberOf(json, "started_at"),
          numberOf(json, "complete_at")};
}

BotBuilder builderOf(const Json &json) {
  return {numberOf<int>(json, "builderid"), textOf(json, "name"), textsOf(json, "tags"),
          member(json, "masterids") == Json::array()};
}

const Json &firstOf(const Json &reply, const char *list) {
  static const Json none;
  const Json &entries = member(reply, list);
  return entries.is_array() && !entries.empty() ? entries[0] : none;
}

} // namespace

std::optional<BuildbotUrl> parseBuildbotUrl(std::string_view url) {
  static const Regex page(R"(^(https?://[^#?]*?)/?(?:\?[^#]*)?(?:#/?|/api/v2/|/)builders/([^/?#]+))"
                          R"((?:/builds/(\d+)(?:/steps/([^/?#]+))?)?)");
  const Match match = page.search(url);
  if (!match)
    return std::nullopt;
  BuildbotUrl parsed = {match.str(1) + "/", match.str(2), match.number(3)};
  if (!match[4].empty() && std::ranges::all_of(match[4], isDigit))
    parsed.step = match.number(4);
  return parsed;
}

std::string baseOfMaster(const std::string &url) {
  static const Regex page(R"(/*(?:api/v2.*|[#?].*)?$)");
  const auto builder = parseBuildbotUrl(url);
  return builder ? builder->base : url.substr(0, url.size() - page.search(url)[0].size()) + "/";
}

Buildbot::Buildbot(std::string base, const fs::path &workDirectory)
    : address(std::move(base)), root(withoutCredentials(address)),
      cache(workDirectory / "downloads-v1" / digest({root})) {}

std::string Buildbot::pageOf(const BotBuild &build) const {
  return fmt::format("{}#/builders/{}/builds/{}", root, build.builder, build.number);
}

fs::path Buildbot::folderOf(const BotBuild &build) const {
  // A master that starts again from an empty database uses the same numbers again.
  return cache / fmt::format("{}-{}-{}", build.builder, build.number, build.startedAt);
}

void Buildbot::dropLogs(const BotBuild &build) const {
  std::error_code error;
  for (const auto &entry : fs::directory_iterator(folderOf(build), error))
    if (entry.path().filename().string().starts_with("log-") && !entry.path().has_extension())
      fs::remove(entry, error);
}

Json Buildbot::get(const std::string &path, const fs::path &file, bool lasting) {
  Json kept = Json::parse(file.empty() ? "" : readFile(file).value_or(""), nullptr, false);
  if (kept.is_object() && (lasting || offline))
    return kept;
  const std::string url = root + "api/v2/" + path;
  for (int attempt = 1;; ++attempt) {
    HttpResponse response;
    try {
      response = fetch({.url = address + "api/v2/" + path,
                        .headers = {"Accept: application/json"},
                        .credentials = session});
    } catch (const Unreachable &) {
      if (!kept.is_object())
        throw;
      offline = true;
      announce(fmt::format("{} cannot be reached; using what was downloaded before", root));
      return kept;
    }
    if (response.isWebPage())
      throw Error(
          fmt::format("{}api/v2 answers with a web page (HTTP {}), not with Buildbot's API; "
                      "check the URL, and whether a proxy in between requires a login",
                      root, response.status));
    if (response.status == 404)
      return {};
    Json reply = Json::parse(response.body, nullptr, /*allow_exceptions=*/false);
    if (!response.ok())
      throw Error(
          fmt::format("{} answers with HTTP {} ({}); check that its API is open without a login",
                      url, response.status, textOf(reply, "error")));
    if (reply.is_object()) {
      if (!file.empty())
        writeFile(file, response.body);
      return reply;
    }
    // Without a length or chunks, a dropped connection looks like the end of the reply.
    constexpr int mostAttempts = 3;
    if (attempt == mostAttempts)
      throw Unreachable(
          fmt::format("{} answers with incomplete or invalid JSON; try again later", url));
  }
}

std::vector<BotBuilder> Buildbot::builders() {
  const Json reply = get("builders");
  if (!reply.contains("builders"))
    throw Error(fmt::format("{} is not a Buildbot master; give the URL of its front page", root));
  std::vector<BotBuilder> all;
  for (const Json &builder : reply["builders"])
    all.push_back(builderOf(builder));
  return all;
}

BotBuilder Buildbot::builder(const std::string &idOrName) {
  const Json reply = get("builders/" + idOrName, cache / ("builder-" + digest({idOrName})));
  if (firstOf(reply, "builders").is_null())
    throw Error(fmt::format("{} has no builder {}; check the URL", root, idOrName));
  return builderOf(firstOf(reply, "builders"));
}

BotBuild Buildbot::build(int builder, int number) {
  const Json reply = get(fmt::format("builders/{}/builds/{}?{}", builder, number, wantedProperties),
                         cache / fmt::format("build-{}-{}", builder, number));
  if (firstOf(reply, "builds").is_null())
    throw Error(fmt::format("{} has no build {} of builder {}; check the URL, or use a newer build "
                            "if the master has deleted this one",
                            root, number, builder));
  return buildOf(firstOf(reply, "builds"));
}

std::vector<BotBuild> Buildbot::builds(int builder, const std::string &filter, int limit) {
  const std::string path =
      fmt::format("builders/{}/builds?complete=true&order=-number&limit={}&{}{}{}", builder, limit,
                  wantedProperties, filter.empty() ? "" : "&", filter);
  const bool past = contains(filter, "number__lt");
  const Json reply = get(path, past ? cache / ("builds-" + digest({path})) : fs::path());
  std::vector<BotBuild> all;
  for (const Json &build : member(reply, "builds"))
    all.push_back(buildOf(build));
  return all;
}

std::vector<BotStep> Buildbot::steps(const BotBuild &build) {
  const Json reply = get(fmt::format("builders/{}/builds/{}/steps", build.builder, build.number),
                         build.result == Running ? fs::path() : folderOf(build) / "steps", true);
  std::vector<BotStep> all;
  for (const Json &step : member(reply, "steps"))
    all.push_back({numberOf<int>(step, "number"), textOf(step, "name"), resultOf(step)});
  std::ranges::sort(all, {}, &BotStep::number);
  return all;
}

/// `contents` is used because `raw` loses characters on some versions, and cannot be paged.
void Buildbot::download(const Json &log, const fs::path &file) {
  constexpr std::int64_t linesPerPage = 20'000;
  constexpr std::streamoff mostBytes = std::streamoff{8} << 30;
  const std::int64_t lines = numberOf(log, "num_lines");
  const fs::path draft = fmt::format("{}.{}.tmp", file.string(), gettid());
  makeDirectories(file.parent_path());
  try {
    std::ofstream out(draft, std::ios::binary);
    LogLines joiner(textOf(log, "type") == "s");
    for (std::int64_t offset = 0; offset < lines;) {
      showStatus(fmt::format("fetching a log: {} of {} lines", offset, lines));
      const Json page = get(fmt::format("logs/{}/contents?offset={}&limit={}",
                                        numberOf(log, "logid"), offset, linesPerPage));
      const std::int64_t before = offset;
      for (const Json &chunk : member(page, "logchunks")) {
        const std::string content = textOf(chunk, "content");
        offset += std::ranges::count(content, '\n');
        out << joiner.add(content);
      }
      if (offset == before)
        throw Error(
            fmt::format("the master has only {} of a log's {} lines, so it may have been "
                        "purged; use a newer build, or give the bot's comment or e-mail instead",
                        offset, lines));
      if (out.tellp() > mostBytes)
        throw Error(
            "the log is larger than 8 GiB; download the part that matters and give the file");
    }
    clearStatus();
    if (!(out << "\n" << std::flush))
      throw MachineTrouble(fmt::format(
          "cannot write {}; free some disk space and run the command again", draft.string()));
    fs::rename(draft, file);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
}

std::vector<ByteSource> Buildbot::logs(const BotBuild &build, const BotStep &step) {
  const fs::path folder = folderOf(build);
  const fs::path list = folder / fmt::format("logs-{}", step.number);
  const Json reply = get(
      fmt::format("builders/{}/builds/{}/steps/{}/logs", build.builder, build.number, step.number),
      list, true);
  const Json &all = member(reply, "logs");
  // The logs of single tests are cut copies of what stdio has.
  const bool hasStdio = std::any_of(all.begin(), all.end(),
                                    [](const Json &log) { return textOf(log, "name") == "stdio"; });
  std::vector<ByteSource> sources;
  for (const Json &log : all) {
    if (hasStdio ? textOf(log, "name") != "stdio" : textOf(log, "type") == "h")
      continue;
    if (textOf(log, "type") == "d")
      throw Error(fmt::format("the master has purged the log of step '{}' in {}; use a newer "
                              "build, or give the bot's comment or e-mail instead",
                              step.name, pageOf(build)));
    const fs::path file = folder / fmt::format("log-{}", numberOf(log, "logid"));
    if (!fs::exists(file))
      download(log, file);
    sources.push_back(bytesOfFile(file));
  }
  return sources;
}

} // namespace culprit
