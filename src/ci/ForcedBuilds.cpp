#include "ci/ForcedBuilds.h"

#include <fmt/format.h>

namespace culprit {

ForcedBuilds::ForcedBuilds(const std::string &url, const fs::path &workDirectory)
    : master(baseOfMaster(url), workDirectory) {
  master.logIn();
  const auto page = parseBuildbotUrl(url);
  builder = master.builder(page ? page->builder : "culprit-probe");
  if (master.get("forceschedulers/" + escapeForUrl(builder.name)).is_null())
    throw Error(
        fmt::format("builder {} has no force scheduler with the same name; define the builder with "
                    "culprit_builder.py, as docs/remote.md shows",
                    builder.name));
}

size_t ForcedBuilds::workers() {
  const Json reply = master.get(fmt::format("builders/{}/workers", builder.id));
  const Json &all = member(reply, "workers");
  return std::count_if(all.begin(), all.end(), [](const Json &worker) {
    return !member(worker, "connected_to").empty() && !flagOf(worker, "paused");
  });
}

std::int64_t ForcedBuilds::force(const std::string &revision, const std::string &report) {
  const Json result = master.control("forceschedulers/" + escapeForUrl(builder.name), "force",
                                     {{"builderid", std::to_string(builder.id)},
                                      {"revision", revision},
                                      {"culprit_report", report}});
  // The result is the buildset's id, and the request's id by builder.
  if (!result.is_array() || result.size() != 2 || result[1].empty() ||
      !result[1].front().is_number())
    throw Error(fmt::format("{} did not start a build; the master's twistd.log may say why",
                            master.base()));
  return result[1].front().get<std::int64_t>();
}

void ForcedBuilds::cancel(std::int64_t request) {
  master.control(fmt::format("buildrequests/{}", request), "cancel",
                 {{"reason", "culprit no longer needs it"}});
}

/// Buildbot retries most such builds itself, but one whose worker went while it was being pinged
/// stays running for good.
bool ForcedBuilds::hasLostWorker(std::int64_t request) {
  const Json running = master.get(fmt::format("builds?buildrequestid={}&complete=false", request));
  const Json &builds = member(running, "builds");
  if (builds.empty())
    return false;
  const Json reply = master.get(fmt::format("workers/{}", numberOf(builds.front(), "workerid")));
  const Json &workers = member(reply, "workers");
  return !workers.empty() && member(workers.front(), "connected_to").empty();
}

std::optional<ForcedBuilds::Finished> ForcedBuilds::poll(std::int64_t request) {
  const Json reply = master.get(fmt::format("buildrequests/{}", request));
  const Json &requests = member(reply, "buildrequests");
  if (!requests.empty() && !flagOf(requests.front(), "complete")) {
    if (!flagOf(requests.front(), "claimed") || !hasLostWorker(request))
      return std::nullopt;
    cancel(request);
    return Finished{master.base()};
  }
  const auto builds = master.builds(builder.id, fmt::format("buildrequestid={}", request), 1);
  if (builds.empty())
    return Finished{master.base()};
  Finished finished = {master.pageOf(builds[0])};
  for (const BotStep &step : master.steps(builds[0]))
    if (step.name == "probe" && step.result <= Failed)
      for (const ByteSource &source : master.logs(builds[0], step))
        for (std::string_view chunk = source(); !chunk.empty(); chunk = source())
          finished.output += chunk;
  master.dropLogs(builds[0]);
  return finished;
}

} // namespace culprit
