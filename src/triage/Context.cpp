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

const Repository &Context::requireRepository() const {
  if (!repository)
    Repository::open("."); // says why there is none
  return repository.value();
}

} // namespace culprit
