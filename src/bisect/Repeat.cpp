#include "bisect/Steps.h"

#include "experiment/RemoteExecutor.h"
#include "model/CMakeSettings.h"
#include "text/Display.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace culprit {
namespace {

Strings wordsOfRepeat(const Request &request, const Job &job) {
  const BisectOptions &options = request.options;
  const Origin &origin = request.origin;
  const std::string &input = options.input.path;
  const bool needsInput =
      !job.check.runsTest() || !origin.head.empty() || (!input.empty() && input != "-");
  Strings words = {"culprit", "bisect"};
  const auto add = [&](const char *option, const std::string &value) {
    append(words, value.empty() ? Strings() : Strings{option, value});
  };
  addOnce(words, needsInput ? input : "");
  if (job.check.runsTest() && !options.commandCheck)
    add("--test", job.check.hasTestFile() ? job.check.path : job.failure.test);
  if (origin.head.empty()) {
    add("--good", shortId(origin.good));
    add("--bad",
        options.uncommitted ? "" : shortId(origin.firstBad.empty() ? origin.bad : origin.firstBad));
  }
  for (const std::string &argument : needsInput ? Strings() : origin.configuration.kept)
    words.push_back("--cmake-arg=" + argument);
  add("--github-api", isUrl(input) ? options.input.githubApi : "");
  append(words, options.repeated);
  addOnce(words, options.extend ? "--extend" : "");
  return words;
}

std::string variableFor(std::string_view name) {
  return fmt::format("\"${{{}:?}}\"",
                     Regex(R"(\W)").replaceAll(llvm::StringRef(name).upper(), "_"));
}

/// Switches, compilers and the settings that the rules allow hold no secret, unless they say so.
bool isPublicSetting(const std::string &setting, const Rules &rules) {
  static const Regex secret(R"((?i)(?:TOKEN|SECRET|PASSW|CREDENTIAL|KEY)\w*(?::\w+)?=\S{6})");
  static const Regex plain(R"(^(?:-C[\w./-]+|-D[\w:]+=(?:(?i:ON|OFF|TRUE|FALSE|[01]?)|)"
                           R"([\w./-]*(?:clang|gcc|[cg]\+\+|lld|mold|ccache)[+\d-]*))$)");
  return !secret.matches(setting) &&
         (plain.matches(setting) || areAllowedOnWorkers({setting}, rules));
}

/// CMake's errors may repeat a setting. A short one would also match words that are no secret.
void withhold(const std::string &secret, Verdict &verdict) {
  constexpr size_t shortest = 6;
  std::vector<std::string *> texts = {&verdict.noPatch};
  for (std::string &note : verdict.notes)
    texts.push_back(&note);
  for (auto *probes : {&verdict.probes, &verdict.control})
    for (ProbeRecord &probe : *probes)
      texts.insert(texts.end(), {&probe.reason, &probe.experiment});
  if (verdict.diagnosis) {
    texts.push_back(&verdict.diagnosis->why);
    for (std::string &setting : verdict.diagnosis->settings)
      texts.push_back(&setting);
  }
  for (std::string *text : texts)
    *text = secret.size() < shortest ? *text : replaceAll(*text, secret, "...");
}

} // namespace

// A report of any format may end up in a bug report or in the log of a CI job.
void addRepeatCommand(const Request &request, const Job &job, Verdict &verdict) {
  Strings words;
  for (const std::string &word : wordsOfRepeat(request, job)) {
    const std::string option = words.empty() ? "" : words.back();
    if (std::string_view setting = word; option == "--setup" || option == "--prebuilt") {
      words.push_back(variableFor(option.substr(2)));
    } else if (consumePrefix(setting, "--cmake-arg=") &&
               !isPublicSetting(std::string(setting), request.context.rules)) {
      const auto [name, value] =
          parseSetting(setting).value_or(std::pair("", std::string(setting)));
      words.push_back(name.empty()
                          ? "--cmake-arg=" + variableFor("cmake-arg")
                          : shellJoin({"--cmake-arg=-D" + name + "="}) + variableFor(name));
      withhold(value, verdict);
    } else {
      words.push_back(shellJoin({isUrl(word) ? withoutCredentials(word) : word}));
    }
  }
  verdict.repeat = join(words, " ");
}

} // namespace culprit
