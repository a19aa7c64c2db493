#include "triage/Context.h"

#include "build/UserBuild.h"

namespace culprit {
namespace {

std::optional<Repository> checkoutOfBuild(const fs::path &build) {
  std::error_code error;
  const fs::path source = configuredSourceOf(build);
  return fs::is_directory(source, error) ? Repository::find(source) : std::nullopt;
}

/// A build folder stands for its checkout, even where another repository happens to enclose it.
std::optional<Repository> findCheckout(const std::string &buildDirectory) {
  std::optional<Repository> enclosing = Repository::find(".");
  std::error_code error;
  for (fs::path folder = fs::current_path(error);
       folder.has_relative_path() && (!enclosing || folder != enclosing->root());
       folder = folder.parent_path())
    if (auto built = checkoutOfBuild(folder))
      return built;
  return enclosing || buildDirectory.empty() ? enclosing : checkoutOfBuild(buildDirectory);
}

} // namespace

Context::Context(const CommonOptions &options)
    : given(options), rules(Rules::load({options.rules.begin(), options.rules.end()})),
      repository(options.repository.empty() ? findCheckout(options.buildDirectory)
                                            : Repository::open(options.repository)),
      repositoryWasNamed(!options.repository.empty()),
      workDirectory(options.workDirectory.empty()
                        ? defaultWorkDirectory()
                        : fs::weakly_canonical(fs::absolute(options.workDirectory))) {}

fs::path Context::historyFile(const std::string &database) const {
  if (!database.empty())
    return fs::absolute(database);
  return (given.workDirectory.empty() ? defaultDataDirectory() : workDirectory) / "history.db";
}

const Repository &Context::requireRepository() const {
  if (!repository)
    Repository::open("."); // says why there is none
  return repository.value();
}

} // namespace culprit
