#include "nightly/Nightly.h"

#include "ci/BotConfiguration.h"
#include "ci/GitHub.h"
#include "ci/MasterSweep.h"
#include "locate/Mapper.h"

#include <fmt/format.h>

namespace culprit {
namespace {

class HistoryRecord : public SweepRecord {
public:
  explicit HistoryRecord(Night &night) : night(night) {
    for (const auto &[id, builder] : night.history.builders())
      ids[{builder.source, builder.name}] = id;
  }

  std::vector<SweptBuilder> buildersOf(const std::string &source) override {
    const std::scoped_lock guard(lock);
    std::vector<SweptBuilder> builders;
    for (const auto &[id, builder] : night.history.builders())
      if (builder.source == source)
        builders.push_back(builder);
    return builders;
  }

  std::set<std::string> keysOf(const SweptBuilder &builder, int most) override {
    const std::scoped_lock guard(lock);
    return night.history.keysOf(ids.at({builder.source, builder.name}), most);
  }

  std::vector<RecordedFile> filesOf(const SweptBuilder &builder) override {
    const std::scoped_lock guard(lock);
    return night.history.filesOf(ids.at({builder.source, builder.name}));
  }

  void moveFile(const SweptBuilder &builder, const std::string &key,
                const RecordedFile &file) override {
    const std::scoped_lock guard(lock);
    night.history.moveFile(ids.at({builder.source, builder.name}), key, file);
  }

  WatchedTests watchedBy(const SweptBuilder &builder) override {
    const std::scoped_lock guard(lock);
    return night.history.watchedBy(ids.at({builder.source, builder.name}));
  }

  std::int64_t keepsSince() override {
    const std::scoped_lock guard(lock);
    return night.history.prunedBefore();
  }

  void save(const SweptBuilder &builder) override {
    const std::scoped_lock guard(lock);
    ids[{builder.source, builder.name}] = night.history.save(builder);
  }

  void record(const SweptBuilder &builder, const SweptBuild &build) override {
    const std::scoped_lock guard(lock);
    night.history.record(ids.at({builder.source, builder.name}), build);
    ++night.sweep.buildsRead;
  }

  void leaveOut(const std::string &what, const std::string &why) override {
    const std::scoped_lock guard(lock);
    night.sweep.leftOut.push_back(fmt::format("{}: {}", what, why));
  }

private:
  Night &night;
  std::mutex lock;
  std::map<std::pair<std::string, std::string>, Id> ids;
};

Precedes ancestryOf(const Context &context) {
  return [&context, known = std::make_shared<std::map<std::string, bool>>()](
             const std::string &older, const std::string &newer) {
    if (!context.repository || older.empty() || newer.empty() || older == newer)
      return false;
    const auto [entry, isNew] = known->try_emplace(older + " " + newer);
    if (isNew)
      entry->second = isAncestor(*context.repository, older, newer);
    return entry->second;
  };
}

void sweepOtherSource(const Context &context, const std::string &githubApi,
                      const std::string &source, SweepRecord &record) {
  if (!isUrl(source)) {
    sweepLogs(source, context.rules, context.repository, record);
    return;
  }
  const auto url = parseGitHubUrl(source);
  if (!url)
    throw Error("--logs takes only GitHub's URLs; give a master with --buildbot");
  recordFetchedLog(withoutCredentials(source),
                   readGitHubUrl(*url, githubApi, context.workDirectory, context.rules).log,
                   context.rules, record);
}

/// "" where the user has none.
std::string digestOfOwnRules(const Context &context) {
  Strings texts;
  for (const std::string &folder : context.given.rules)
    for (const auto &file : fs::directory_iterator(folder))
      if (file.path().extension() == ".toml")
        texts.push_back(readFile(file).value_or(""));
  std::ranges::sort(texts);
  return texts.empty() ? "" : digest(texts);
}

bool isRegression(const Finding &finding) {
  return finding.problem && finding.problem->state <= ProblemState::Ongoing;
}

/// The green builders whose settings would be compared with those of red ones.
std::vector<SweptBuilder> buildersToCompare(Review &review, const std::vector<Finding> &findings) {
  std::set<const SweptBuilder *> green;
  for (const Finding &finding : findings)
    if (isRegression(finding))
      std::ranges::copy(review.greenBuilders(finding.problem.value()),
                        std::inserter(green, green.end()));
  std::vector<SweptBuilder> copies;
  copies.reserve(green.size());
  for (const SweptBuilder *builder : green)
    copies.push_back(*builder);
  return copies;
}

Strings backendsOf(const Context &context, const Finding &finding, const Problem &problem) {
  std::optional<Tree> tree;
  if (context.repository && problem.bad.size() >= 40 && context.repository->has(problem.bad))
    tree = Tree{*context.repository, problem.bad};
  Strings names;
  const Subject subject = subjectOf(finding.failure, tree ? &*tree : nullptr, context.rules);
  for (const Backend *backend : subject.test.backends(context.rules))
    addOnce(names, backend->name);
  return names;
}

void compareBots(Night &night, Review &review, Finding &finding) {
  Problem &problem = finding.problem.value();
  auto red = review.redBuilders(problem);
  std::erase_if(red, [](const SweptBuilder *builder) { return builder->premerge; });
  if (red.empty())
    return;
  if (const auto green = review.greenBuilders(problem); !green.empty())
    problem.shared = sharedTraits(red, green, backendsOf(night.context, finding, problem));
  const SweptBuilder &closest = **std::ranges::min_element(red, {}, [](const SweptBuilder *one) {
    return std::pair(!one->configuration.known, one->configuration.unmatched.size());
  });
  const auto originOn = [&](const SweptBuilder &builder) {
    const BotHit &hit = *std::ranges::find(problem.bots, builder.name, &BotHit::builder);
    return Origin{.builder = builder.name,
                  .url = hit.url,
                  .good = hit.good,
                  .bad = hit.bad,
                  .configuration =
                      narrowedTo({finding.failure}, builder.configuration, night.context.rules)};
  };
  Origin &origin = night.origins[problem.id] = originOn(closest);
  origin.good = problem.good;
  origin.bad = problem.bad;
  night.unchecked[problem.id] = review.uncheckedOf(problem);
  for (const SweptBuilder *builder : red)
    if (isIn(builder->name, night.unchecked[problem.id].builders))
      night.newlyRed.emplace(problem.id, originOn(*builder));
}

void reviewWith(Night &night, MasterSweep *master) {
  Review review(night.context, night.history, ancestryOf(night.context));
  night.report.findings = review.findings();
  night.newlyRed.clear();
  if (master != nullptr &&
      master->learnConfigurations(buildersToCompare(review, night.report.findings)))
    review.reloadBuilders();
  for (Finding &finding : night.report.findings)
    if (isRegression(finding))
      compareBots(night, review, finding);
  night.sweep.builders = review.grid();
}

} // namespace

void sweepSources(Night &night) {
  const Context &context = night.context;
  const NightlyOptions &options = night.options;
  night.history.useRules(digestOfOwnRules(context));
  HistoryRecord record(night);
  size_t sourcesLeft = options.logs.size() + (options.master.empty() ? 0 : 1);
  const auto attempt = [&](const std::string &source, const std::function<void()> &sweep) {
    try {
      sweep();
    } catch (const MachineTrouble &) {
      throw;
    } catch (const Error &error) {
      if (--sourcesLeft == 0)
        throw;
      record.leaveOut(withoutCredentials(source), error.what());
    }
  };
  std::optional<MasterSweep> master;
  if (!options.master.empty())
    attempt(options.master, [&] {
      master
          .emplace(options.master, options.sweep, context.workDirectory, context.rules,
                   revisionsOf(context), record)
          .run();
    });
  for (const std::string &source : options.logs)
    attempt(source, [&] { sweepOtherSource(context, options.githubApi, source, record); });
  night.history.dropReplacedProblems();
  reviewWith(night, master ? &*master : nullptr);
}

void reviewProblems(Night &night) { reviewWith(night, nullptr); }

} // namespace culprit
