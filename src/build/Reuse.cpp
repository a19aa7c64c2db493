#include "build/Reuse.h"

#include "sys/Interrupt.h"
#include "text/Regex.h"

namespace culprit {

Reuse::Reuse(const UserBuild &user, UserOutputs &outputs, const BuildSite &site,
             const Manifest &manifest, const Strings &targets, const Strings &generated)
    : user(user), outputs(outputs), site(site), manifest(manifest), generated(generated),
      unseen(user.build, user.checkout, site.source, outputs.dependencies.value()) {
  for (const std::string &target : targets)
    if (const Edge *edge = manifest.edgeFor(target))
      visit(*edge);
  // TableGen's own objects read generated files, so there may be several rounds.
  std::erase_if(awaited, [&](const Edge *edge) { return !visited.contains(edge); });
  const bool allWait = std::ranges::all_of(awaited, [&](const Edge *edge) { return waits(*edge); });
  for (const Edge *edge : awaited)
    if (allWait || !waits(*edge))
      toGenerate.push_back(edge->outputs[0]);
}

void Reuse::visit(const Edge &edge) {
  if (!visited.insert(&edge).second)
    return;
  checkInterrupt();
  for (const Strings *inputs : {&edge.inputs, &edge.orderOnly})
    for (const std::string &input : *inputs)
      if (const Edge *maker = manifest.edgeFor(input))
        visit(*maker);
  // A precompiled header holds the paths of its headers, and so is always made here.
  const bool isObject = edge.compiles() && edge.outputs[0].ends_with(".o");
  objects += isObject ? 1 : 0;
  hasPrecompiledHeader |= edge.compiles() && !isObject;
  hasUnseenChange = hasUnseenChange || (edge.compiles() && unseen.makeStale(edge.outputs[0]));
  if ((isObject || edge.generates()) && compare(edge) == Match::Same) {
    reusable[&edge] = outputs.recordOf(edge.outputs[0]);
  } else if (isObject) {
    const UserOutputs::Record *record = outputs.recordOf(edge.outputs[0]);
    if (record == nullptr)
      ++obstacles[Obstacle::OutOfDate];
    else
      ++obstacles[hasSameCommand(edge, *record->edge) ? Obstacle::OtherSource
                                                      : Obstacle::OtherCommand];
    secondsToCompile += outputs.secondsOf(edge.outputs[0]);
  }
}

bool Reuse::waits(const Edge &edge) {
  if (const auto known = waiting.find(&edge); known != waiting.end())
    return known->second;
  bool result = edge.compiles() && compare(edge) == Match::Undecided;
  for (const Strings *inputs : {&edge.inputs, &edge.orderOnly})
    for (const std::string &input : *inputs)
      if (const Edge *maker = manifest.edgeFor(input))
        result = result || waits(*maker);
  return waiting[&edge] = result;
}

bool Reuse::hasSameCommand(const Edge &own, const Edge &users) const {
  // CMake names this file by a hash of the build folder's path.
  static const Regex hashed(R"(CMakeFiles/d/[0-9a-f]+\.d)");
  // A path may have a space, and so quotes, in only one of the two.
  static const Regex quotedPath(R"(["'](/<[^"']*)["'])");
  static const Regex definesPath(R"( "?-D\w+=[^ /]*/<)");
  const auto neutral = [&](const Edge &edge) {
    const std::string command = movePaths(edge.command, {{user.build, "/<build>"},
                                                         {site.build, "/<build>"},
                                                         {user.checkout, "/<source>"},
                                                         {site.source, "/<source>"}});
    return quotedPath.replaceAll(edge.generates() ? hashed.replaceAll(command, "") : command,
                                 "\\1");
  };
  const std::string command = neutral(own);
  // With its path compiled in, a tool would read the user's files and not the trial's.
  return !command.empty() && command == neutral(users) && !definesPath.matches(command);
}

Reuse::Match Reuse::compare(const Edge &edge) {
  if (const auto [known, isNew] = matches.try_emplace(&edge, Match::Different); !isNew)
    return known->second;
  const UserOutputs::Record *record = outputs.recordOf(edge.outputs[0]);
  if (record == nullptr || record->edge->outputs != edge.outputs ||
      !hasSameCommand(edge, *record->edge) || unseen.makeStale(edge.outputs[0]))
    return Match::Different;
  Match match = Match::Same;
  for (const UserOutputs::Input *input : record->inputs)
    if (match != Match::Different)
      match = std::max(match, compare(*input));
  return matches[&edge] = match;
}

bool Reuse::hasSameText(const UserOutputs::Input &input) const {
  const fs::path path = movePaths((user.build / input.name).string(), user.movesTo(site));
  const auto text = fs::is_regular_file(path) ? readFile(path) : std::nullopt;
  if (!text || digest({*text}) == input.digest)
    return text.has_value();
  // The header that CMake writes for precompiling includes the others by their whole paths.
  return contains(input.name, "CMakeFiles/") &&
         digest({movePaths(*text, {{site.build, user.build}, {site.source, user.checkout}})}) ==
             input.digest;
}

Reuse::Match Reuse::compare(const UserOutputs::Input &input) {
  if (const auto known = matches.find(&input); known != matches.end())
    return known->second;
  const auto decide = [&](bool same) {
    return matches[&input] = same ? Match::Same : Match::Different;
  };
  if (input.name.starts_with('/') && !isUnder(input.name, user.checkout.string()))
    return decide(modificationTime(input.name) == input.modified);
  const Edge *edge = manifest.edgeFor(input.name);
  if (edge == nullptr || edge->isPhony())
    return decide(hasSameText(input));
  const Match made = compare(*edge);
  if (made == Match::Same || !edge->generates())
    return matches[&input] = made;
  if (isIn(edge->outputs[0], generated))
    return decide(hasSameText(input));
  if (made == Match::Different)
    awaited.insert(edge);
  return matches[&input] = Match::Undecided;
}

} // namespace culprit
