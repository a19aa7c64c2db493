// What stands in for clang, opt and llc under a Mix: it runs one of the two compilers for each
// unit.

#include "run/MixJson.h"

#include "run/CompilerLine.h"
#include "sys/Interrupt.h"
#include "sys/Subprogram.h"
#include "text/Regex.h"
#include <cstdio>
#include <fmt/format.h>
#include <iostream>
#include <iterator>

namespace culprit {
namespace {

std::string digestOfFile(const fs::path &path) { return digest({readFile(path).value_or("")}); }

/// The objects that have been compiled, by their commands.
class ObjectCache {
public:
  ObjectCache(const fs::path &folder, const Strings &command, std::string output,
              std::string depfile)
      : entry(folder / "objects" / digest({fs::current_path(), join(command, "\n")})),
        output(std::move(output)), depfile(std::move(depfile)) {}

  /// Where the compiler is to list what it reads, if the command does not ask for that.
  fs::path ownDepfile() const {
    makeDirectories(entry);
    return entry / "depfile";
  }

  bool restore() const {
    // A header may be written by a program that the other compiler built.
    if (const auto known = readFile(entry / "inputs"); !known || *known != digestOfInputs())
      return false;
    writeFile(output, readFile(entry / "output").value());
    if (!depfile.empty())
      writeFile(depfile, readFile(entry / "depfile").value());
    return true;
  }

  void store() const {
    const auto object = readFile(output);
    const auto inputs = readFile(depfile.empty() ? entry / "depfile" : fs::path(depfile));
    if (!object || !inputs)
      return;
    writeFile(entry / "output", *object);
    writeFile(entry / "depfile", *inputs);
    writeFile(entry / "inputs", digestOfInputs());
  }

private:
  std::string digestOfInputs() const {
    const std::string rule = replaceAll(readFile(entry / "depfile").value_or(""), "\\ ", "\x01");
    Strings digests;
    for (const std::string &path : split(rule, " \\\n"))
      digests.push_back(path.ends_with(':') ? "" : digestOfFile(replaceAll(path, "\x01", " ")));
    return digest(digests);
  }

  fs::path entry;
  std::string output;
  std::string depfile;
};

class MixedCompiler {
public:
  MixedCompiler(fs::path where, std::string name)
      : folder(std::move(where)), tool(std::move(name)),
        plan(Json::parse(readFile(folder / "plan").value())), mix(plan.at("mix").get<Mix>()) {}

  int run(const CompilerLine &line) const {
    static const Regex triesCompiler(
        R"(/CMakeFiles/(?:CMakeScratch|CMakeTmp|\d)|/meson-private|\bconftest\b)");
    const bool onlyAsks =
        std::ranges::any_of(Strings{"-E", "-M", "-MM", "-###", "--version", "-version", "--help"},
                            [&](auto &option) { return line.has(option); });
    if (onlyAsks ||
        triesCompiler.matches(fs::current_path().string() + " " + join(line.words, " ")) ||
        (line.isClang && line.sources.empty() && !line.links()))
      return runInForeground(commandFor("", line.words));
    if (!line.isClang)
      return runLlvmTool(line);
    if (line.sources.empty())
      return link(line);
    static const Regex offloads(
        R"((?:^| )(?:-x ?(?:hip|cuda)|--offload-arch|-fopenmp-targets)|\.(?:hip|cu)(?: |$))");
    const bool isOne = line.sources.size() == 1 && !line.links();
    return isOne || offloads.matches(join(line.words, " ")) ? compile(line) : compileOneByOne(line);
  }

private:
  Strings commandFor(const std::string &unit, const Strings &words) const {
    const bool isLater = !unit.empty() && (mix.all || isIn(unit, mix.units));
    Strings command = {fs::path(isLater ? mix.later : textOf(plan, "earlier")) / tool};
    append(command, words);
    append(command, isIn(unit, mix.focus) ? mix.arguments : Strings());
    return command;
  }

  /// A folder elsewhere may be a temporary one, with another name in each run.
  std::string nameOf(const fs::path &file) const {
    const std::string name =
        fs::absolute(file).lexically_normal().lexically_relative(textOf(plan, "directory"));
    const bool isTemporary =
        isUnder(fs::absolute(file).string(), fs::temp_directory_path().string());
    return name.starts_with("..") && isTemporary ? file.filename().string() : name;
  }

  int record(Compile compile, const std::function<int()> &work, const std::string &output) const {
    const auto started = Clock::now();
    compile.status = work();
    compile.seconds = secondsSince(started);
    compile.tool = tool;
    compile.directory = fs::current_path();
    compile.output = output.empty() || compile.status != 0 ? "" : digestOfFile(output);
    writeFile(folder / "record" / digest({compile.unit}), dumpJson(compile));
    return compile.status;
  }

  /// The input is saved, since it is often an earlier step's, and gone afterwards.
  int runLlvmTool(const CompilerLine &line) const {
    const std::string file = line.sources.empty() ? "" : line.words[line.sources.back()];
    const std::string text = file.empty() ? std::string(std::istreambuf_iterator(std::cin), {})
                                          : readFile(file).value_or("");
    const bool isMir = file.ends_with(".mir") || line.valueOf("-x") == "mir" || line.has("-x=mir");
    const char *kind = isMir ? ".mir" : ".ll";
    const fs::path saved =
        folder / "inputs" / (digest({text}) + (text.starts_with("BC") ? ".bc" : kind));
    writeFile(saved, text);
    std::error_code none;
    const fs::path piped =
        file.empty() ? fs::read_symlink("/proc/self/fd/0", none) : fs::path(file);
    const std::string source = fs::is_regular_file(piped) ? nameOf(piped) : "the input of " + tool;
    if (file.empty() && std::freopen(saved.c_str(), "r", stdin) == nullptr)
      return EXIT_FAILURE;
    const std::string unit = join({tool, source, digest(line.options)}, " ");
    return record(
        {.unit = unit, .source = source, .options = line.options, .input = saved},
        [&] { return runInForeground(commandFor(unit, line.words)); }, line.outputFor(file));
  }

  int link(const CompilerLine &line) const {
    const std::string output = line.outputFor("");
    const std::string unit = "the link of " + nameOf(output.empty() ? "a.out" : output);
    return record(
        {.unit = unit}, [&] { return runInForeground(commandFor(unit, line.words)); }, "");
  }

  int compile(const CompilerLine &line) const {
    const std::string source = line.words[line.sources[0]];
    const std::string output = line.outputFor(source);
    const std::string unit = nameOf(source);
    Strings words = line.words;
    const bool isFocus = isIn(unit, mix.focus);
    if (isFocus && !mix.input.empty()) {
      words.erase(words.begin() + static_cast<std::ptrdiff_t>(line.sources[0]));
      append(words, {"-Qunused-arguments", "-x", "ir", mix.input});
    }
    const Strings command = commandFor(unit, words);
    const auto work = [&] {
      const int status = isFocus ? runInForeground(command) : compileOnce(line, command, output);
      if (status != 0 || !isFocus || mix.object.empty() || output.empty())
        return status;
      fs::rename(output, output + ".part");
      const int linked = runInForeground({"ld", "-r", output + ".part", mix.object, "-o", output});
      fs::remove(output + ".part");
      return linked;
    };
    return record({.unit = unit, .source = unit, .options = line.options, .input = source}, work,
                  output);
  }

  int compileOnce(const CompilerLine &line, Strings command, const std::string &output) const {
    static const Regex writesMore(
        R"((?:^| )-(?:gsplit-dwarf|-coverage|ftest-coverage|-?save-temps|ftime-trace|)"
        R"(fmodule|fstack-usage|Wp,-M|MF\S|MJ|include-pch|cc1 ))");
    if (output.empty() || line.links() || writesMore.matches(join(line.words, " ")))
      return runInForeground(command);
    std::string depfile = line.valueOf("-MF");
    if (depfile.empty() && (line.has("-MD") || line.has("-MMD")))
      depfile = fs::path(output).replace_extension(".d");
    const ObjectCache cache(folder, command, output, depfile);
    if (cache.restore())
      return 0;
    if (depfile.empty())
      append(command, {"-MD", "-MF", cache.ownDepfile()});
    const int status = runInForeground(command);
    if (status == 0)
      cache.store();
    return status;
  }

  /// For a command with several sources, or one that links too.
  int compileOneByOne(const CompilerLine &line) const {
    Strings linking = line.words;
    for (const size_t index : line.sources) {
      const std::string &source = line.words[index];
      Strings words = line.options;
      append(words, {"-Qunused-arguments", line.has("-S") ? "-S" : "-c", source});
      addOnce(words, line.has("-emit-llvm") ? "-emit-llvm" : "");
      addOnce(words, line.has("-MD") || line.has("-MMD") ? "-MD" : "");
      if (line.links()) {
        linking[index] =
            folder / "linked" / (digest({fs::absolute(source), join(line.words, " ")}) + ".o");
        makeDirectories(folder / "linked");
        append(words, {"-o", linking[index]});
      }
      if (const int status = compile({tool, words}); status != 0)
        return status;
    }
    if (!line.links())
      return 0;
    // The language no longer applies, to objects.
    for (size_t index = 0; index < linking.size(); ++index)
      if (linking[index] == "-x")
        linking.at(index + 1) = "none";
      else if (linking[index].starts_with("-x"))
        linking[index] = "-xnone";
    linking.emplace_back("-Qunused-arguments");
    return link({tool, linking});
  }

  fs::path folder;
  std::string tool;
  Json plan;
  Mix mix;
};

} // namespace

int runMixedCompiler(const Strings &arguments) {
  return MixedCompiler(arguments.at(0), arguments.at(1))
      .run({arguments[1], {arguments.begin() + 2, arguments.end()}});
}

} // namespace culprit
