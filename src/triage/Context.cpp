#include "triage/Context.h"

namespace culprit {

Context::Context(const CommonOptions &options)
    : given(options), rules(Rules::load({options.rules.begin(), options.rules.end()})),
      repository(options.repository.empty() ? Repository::find(".")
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
