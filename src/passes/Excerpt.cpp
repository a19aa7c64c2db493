#include "passes/Excerpt.h"

#include "text/Display.h"
#include "text/Regex.h"
#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

namespace culprit {
namespace {

/// Each pass of a printed pipeline, inside the adaptors that it stands in: "function(loop(licm))".
Strings passesOfPipeline(std::string_view pipeline) {
  Strings passes;
  Strings adaptors;
  std::string name;
  int inParameters = 0;
  for (const char c : std::string(trim(pipeline)) + ",") {
    inParameters += (c == '<' ? 1 : 0) - (c == '>' ? 1 : 0);
    if (inParameters > 0 || !contains("(),", std::string_view(&c, 1))) {
      name += c;
      continue;
    }
    if (c == '(')
      adaptors.push_back(name + "(");
    else if (!name.empty())
      addOnce(passes, join(adaptors, "") + name + std::string(adaptors.size(), ')'));
    if (c == ')' && !adaptors.empty())
      adaptors.pop_back();
    name.clear();
  }
  return passes;
}

/// "instcombine" for "function(instcombine<verify>)".
std::string bareNameOf(const std::string &pass) {
  static const Regex last(R"(([\w-]+)(?:<[^(]*>)?\)*$)");
  return last.search(pass).str(1);
}

Strings withOnly(const Strings &middleEnd, const std::string &pass) {
  static const Regex choosesPasses(R"(^--?(?:O[0-3sz]$|(?:p|passes)(?:=|$)))");
  Strings command;
  for (size_t index = 0; index < middleEnd.size(); ++index)
    if (const std::string &word = middleEnd[index]; !choosesPasses.matches(word))
      command.push_back(word);
    else if (!contains(word, "=") && !contains(word, "O"))
      ++index;
  command.push_back("-passes=" + pass);
  return command;
}

/// The list of runs names a pass by its class, and only opt can say which name in a pipeline that
/// is. The most similar ones are asked first.
std::vector<Excerpt> excerptsInPipeline(const Rerun &rerun, const PassRun &run,
                                        const std::string &before) {
  Excerpt asking = {before, ".ll", rerun.middleEnd()};
  append(asking.command, {"-print-pipeline-passes", "-disable-output"});
  Strings passes = passesOfPipeline(asking.run(rerun.tools).output);
  const std::string wanted = replaceAll(toLower(run.pass), "pass", "");
  std::ranges::stable_sort(passes, {}, [&](const std::string &pass) {
    return llvm::StringRef(wanted).edit_distance(replaceAll(bareNameOf(pass), "-", ""));
  });
  const auto found = std::ranges::find_if(passes, [&](const std::string &pass) {
    asking.command = withOnly(rerun.middleEnd(), pass);
    append(asking.command, {limitOption(0), "-disable-output"});
    return std::ranges::count(passRunsIn(asking.run(rerun.tools).errors), run.pass,
                              &PassRun::pass) > 0;
  });
  std::vector<Excerpt> excerpts;
  if (found == passes.end())
    return excerpts;
  // Without its parameters, it is easier to read and other releases take it too.
  Strings spellings = {bareNameOf(*found)};
  for (const std::string &pass : passes)
    addOnce(spellings, bareNameOf(pass) == spellings[0] ? pass : "");
  for (const std::string &pass : spellings)
    excerpts.push_back({before, ".ll", withOnly(rerun.middleEnd(), pass)});
  return excerpts;
}

PassExcerpts excerptsInBackEnd(const Rerun &rerun, const PassRun &run,
                               const std::vector<PassRun> &runs) {
  const Regex heading(fmt::format(R"(IR Dump Before {} \(([\w-]+)\))", Regex::quote(run.pass)));
  const std::string name =
      heading
          .search(
              rerun.run(rerun.whole({"-print-before-all", "-filter-print-funcs=" + run.function}))
                  .errors)
          .str(1);
  const auto earlier = std::ranges::count_if(runs, [&](const PassRun &one) {
    return one.number < run.number && one.pass == run.pass && one.function == run.function;
  });
  const std::string place = earlier == 0 ? name : fmt::format("{},{}", name, earlier);
  const auto before =
      name.empty() ? std::nullopt : rerun.outputOf(rerun.toAssembly({"-stop-before=" + place}));
  if (!before)
    return {};
  PassExcerpts found = {*before, ".mir",
                        rerun.outputOf(rerun.toAssembly({"-stop-after=" + place}))};
  for (const Strings &only :
       {Strings{"-run-pass=" + name}, Strings{"-start-before=" + place, "-stop-after=" + place}})
    append(found.excerpts.emplace_back(Excerpt{*before, ".mir", rerun.backEnd(*before)}).command,
           only);
  return found;
}

} // namespace

std::string Excerpt::line(std::string_view file, std::string_view output) const {
  return fmt::format("{} {}{} -o {}", shellJoin(command), file,
                     then.empty() ? "" : " | " + shellJoin(then), output);
}

ProcessResult Excerpt::run(const fs::path &tools) const {
  const TemporaryDirectory folder;
  const std::string file = "input" + extension;
  ProcessResult process = {.output = input};
  for (Strings words : {command, then}) {
    if (words.empty() || !process.succeeded())
      break;
    writeFile(folder.path() / file, process.output);
    append(words, {file, "-o", "-"});
    process = runTool(tools, words, folder.path());
  }
  return process;
}

PassExcerpts excerptsOfPass(const Rerun &rerun, const PassRun &run,
                            const std::vector<PassRun> &runs) {
  const auto number = static_cast<std::ptrdiff_t>(run.number);
  const bool isInMiddleEnd =
      number > 0 && rerun.compile.tool != "llc" &&
      passRunsIn(rerun.run(rerun.toIr({limitOption(-1)})).errors).size() >= run.number;
  if (!isInMiddleEnd)
    return rerun.hasBackEnd() ? excerptsInBackEnd(rerun, run, runs) : PassExcerpts();
  const auto before = rerun.outputOf(rerun.toIr({limitOption(number - 1)}));
  if (!before)
    return {};
  return {*before, ".ll", rerun.outputOf(rerun.toIr({limitOption(number)})),
          excerptsInPipeline(rerun, run, *before)};
}

std::vector<Excerpt> excerptsOfHalves(const Rerun &rerun) {
  std::vector<Excerpt> excerpts;
  const char *extension = rerun.compile.input.ends_with(".mir") ? ".mir" : ".ll";
  if (const auto ir = rerun.hasBackEnd() ? rerun.outputOf(rerun.toIr()) : std::nullopt) {
    excerpts.assign(2, {*ir, extension, rerun.backEnd(*ir)});
    excerpts[1].command.emplace_back("-filetype=obj");
  }
  if (const auto ir = rerun.compile.tool != "llc" ? rerun.firstIr() : std::nullopt) {
    excerpts.push_back({*ir, ".ll", rerun.middleEnd()});
    if (rerun.isClang())
      excerpts.push_back({*ir, ".ll", rerun.middleEnd(), rerun.backEnd(*ir)});
  }
  return excerpts;
}

std::map<std::string, std::string> bodiesIn(std::string_view text) {
  static const Regex ofIr(R"re((?ms)^define [^@\n]*@"?([^("]+)"?\((.*?)^\})re");
  static const Regex ofMir(R"((?ms)^name: +'?([^\s']+).*?^body:(.*?)^\.\.\.$)");
  static const Regex madeUp(R"((?m)[#!]\d+|%[\w.]+|^[\w.]+:| *;.*$)");
  std::map<std::string, std::string> bodies;
  for (const Match &match : ofIr.searchAll(text))
    bodies[match.str(1)] = madeUp.replaceAll(match[2], "");
  for (const Match &match : ofMir.searchAll(text))
    bodies[match.str(1)] += match[2];
  return bodies;
}

} // namespace culprit
