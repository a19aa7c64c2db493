#include "build/UnseenInputs.h"

#include "text/Regex.h"

namespace culprit {
namespace {

void addWithLinks(fs::path path, Strings &files) {
  for (; fs::is_symlink(path) && !isIn(path.string(), files);
       path = path.parent_path() / fs::read_symlink(path))
    files.push_back(path);
  addOnce(files, fs::is_regular_file(path) ? path.string() : "");
}

} // namespace

Strings compilerFilesOf(const fs::path &build) {
  static const Regex named(
      R"re(set\(CMAKE_C(?:XX)?_COMPILER "([^"]+)"\)\s*(?:set\(\w+_ARG1 " *([^"]*))?)re");
  static const Regex started(R"re((?m)^(?: "?|COLLECT_GCC=)(/[^\s"]+))re");
  static const Regex library(R"(=> (/\S*lib(?:LLVM|clang)\S*))");
  Strings files;
  std::error_code none;
  for (const auto &folder : fs::directory_iterator(build / "CMakeFiles", none)) {
    for (const auto &[name, language] : {std::pair("C", "-xc"), std::pair("CXX", "-xc++")}) {
      const std::string text =
          readFile(folder.path() / ("CMake" + std::string(name) + "Compiler.cmake")).value_or("");
      const Match compiler = named.search(text);
      if (!compiler || !fs::exists(compiler[1]))
        continue;
      addWithLinks(compiler[1], files);
      Strings command = {compiler.str(1)};
      append(command, split(compiler[2], " "));
      append(command, {"-###", "-fsyntax-only", language, "/dev/null"});
      const std::string plan = run({.arguments = command}).errors;
      for (const Match &program : started.searchAll(plan)) {
        addWithLinks(program[1], files);
        const std::string libraries = contains(program[1], "clang") && findProgram("ldd")
                                          ? run({{"ldd", program.str(1)}}).output
                                          : "";
        for (const Match &match : library.searchAll(libraries))
          addWithLinks(match[1], files);
      }
    }
  }
  return files;
}

} // namespace culprit
