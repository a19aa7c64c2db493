#include "cli/Output.h"
#include "cli/SharedOptions.h"
#include "culprit/support/Error.h"
#include "locate/Maintainers.h"
#include "locate/Mapper.h"
#include "sys/Progress.h"

#include <fmt/core.h>

namespace culprit {
namespace {

struct MapArguments {
  Strings tests;
  std::string revision;
  std::string format = "text";
};

/// Some mirrors lack their largest files, and a test's path still says much.
std::string textOf(const Tree &tree, const std::string &path) {
  try {
    return tree.read(path).value_or("");
  } catch (const Error &error) {
    announce(fmt::format("{} is mapped by its path alone: {}", path, error.what()));
    return "";
  }
}

LitTest readTest(const Context &context, const MapArguments &options, const Tree &tree,
                 const std::string &given) {
  const std::string name = relativeToRepository(given, tree.repository);
  if (const std::string path = findTest(tree, context.rules, name); !path.empty())
    return LitTest::parse(path, textOf(tree, path));
  // A test that is still being written is only in the working tree.
  if (const auto text = readFile(tree.repository.root() / name); text && options.revision.empty())
    return LitTest::parse(normalPath(name), *text);
  throw Error(
      fmt::format("{} has no test '{}'; give its path in the repository or its name in lit, "
                  "or another --rev",
                  options.revision.empty() ? "HEAD" : options.revision, given));
}

int runMap(const Context &context, const MapArguments &options) {
  constexpr size_t filesListed = 10;
  const Repository &repository = context.requireRepository();
  const std::string &revision = options.revision;
  const Tree tree = {repository,
                     repository.resolve(revision.empty() ? "HEAD" : revision, "revision")};
  Mapper mapper(context.rules, tree, context.indexCache());
  std::vector<TestMapping> mappings;
  for (const std::string &given : options.tests) {
    const Subject subject = {readTest(context, options, tree, given)};
    TestMapping &mapping =
        mappings.emplace_back(TestMapping{subject.test.path, mapper.map(subject, filesListed)});
    mapping.maintainers = maintainersOf(mapping.implementation, tree);
  }
  print(render(mappings, formatNamed(options.format)));
  return exitStatus::answered;
}

} // namespace

CommandSpec mapCommand() {
  const auto values = std::make_shared<MapArguments>();
  MapArguments &o = *values;
  return {
      "map",
      "List the files that implement a lit test",
      {{.name = "TEST",
        .target = &o.tests,
        .help =
            "Give each test's path, or its name as lit ('Suite :: path') or premerge prints it.",
        .required = true},
       {"--rev", "REV", &o.revision, "Read the source at this revision. The default is HEAD."},
       formatSpec(o.format, "text|markdown|json")},
      {"map llvm/test/tools/llvm-split/AMDGPU/declarations.ll"},
      "",
      [values](const Context &context) { return runMap(context, *values); }};
}

} // namespace culprit
