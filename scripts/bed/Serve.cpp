// The bed's launcher. CMake runs it in front of the compiler, and under the names llvm-tblgen and
// clang-tblgen. It hands over a stage's ready output when the command and every file that it reads
// are as they were in that stage, and runs the real tool otherwise. records.py writes what it
// reads.
//
// It runs thousands of times in a build, so it needs no library and is linked statically.
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

std::string contentsOf(const fs::path &path) {
  std::string text(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary)
      .read(text.data(), static_cast<std::streamsize>(text.size()));
  return text;
}

/// Remembers which files of a build equal a stage's, so that a header is read once and not once for
/// each of its users. The launchers of a build share it; an entry that is lost costs a comparison.
class EqualFiles {
public:
  explicit EqualFiles(const std::string &build) {
    const int file = open((build + "/.bed-equal-v1").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    void *memory = ftruncate(file, sizeof(Slots)) == 0
                       ? mmap(nullptr, sizeof(Slots), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    if (memory == MAP_FAILED)
      throw std::runtime_error("cannot write in " + build);
    slots = static_cast<Slots *>(memory);
  }

  bool equal(const std::string &path, const std::string &original) {
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0)
      return false;
    const size_t key = std::hash<std::string>()(original + " " + std::to_string(status.st_ino) +
                                                " " + std::to_string(status.st_ctim.tv_sec) + " " +
                                                std::to_string(status.st_ctim.tv_nsec));
    size_t &slot = (*slots)[key % slots->size()];
    if (slot == key)
      return true;
    // A file that changed a moment ago could change again and keep its time.
    const bool settled = status.st_ctim.tv_sec + 1 < time(nullptr);
    if (contentsOf(path) != contentsOf(original))
      return false;
    if (settled)
      slot = key;
    return true;
  }

private:
  using Slots = std::array<size_t, size_t{1} << 18>;
  Slots *slots = nullptr;
};

/// Whether two configuration headers differ only in macros that `mentioned` does not list.
bool agreeOn(const std::string &mentioned, const std::string &one, const std::string &other) {
  const auto linesOf = [](const std::string &path) {
    std::istringstream text(contentsOf(path));
    std::multiset<std::string> lines;
    for (std::string line; std::getline(text, line);)
      if (!line.starts_with("/* #undef ") && !line.empty())
        lines.insert(line);
    return lines;
  };
  Words different;
  std::ranges::set_symmetric_difference(linesOf(one), linesOf(other),
                                        std::back_inserter(different));
  return std::ranges::all_of(different, [&](const std::string &line) {
    std::string directive;
    std::string macro;
    std::istringstream(line) >> directive >> macro;
    return directive == "#define" && mentioned.find(" " + macro + " ") == std::string::npos;
  });
}

struct Job {
  /// Without the launcher.
  Words command;
  bool tablegen = false;
  std::string build = fs::current_path();
  /// The top of the checkout.
  std::string source;

  std::string after(std::string_view flag) const {
    const auto found = std::find(command.begin(), command.end() - 1, flag);
    return found == command.end() - 1 ? "" : found[1];
  }

  /// The command as any checkout and build folder would spell it.
  std::string neutralCommand() const {
    using Root = std::pair<std::string, std::string>;
    std::array roots = {Root(build, "@build"), Root(source, "@src")};
    if (source.size() > build.size())
      std::swap(roots[0], roots[1]);
    std::string text;
    for (std::string word : command) {
      // For a shared library CMake defines a macro that LLVM does not read, and repeats -fPIC.
      if ((word.starts_with("-D") && word.ends_with("_EXPORTS")) ||
          (word == "-fPIC" && text.find(" -fPIC") != std::string::npos))
        continue;
      for (const auto &[root, name] : roots)
        for (size_t at = 0; (at = word.find(root, at)) != std::string::npos; at += name.size())
          word.replace(at, root.size(), name);
      text += (text.empty() ? "" : " ") + word;
    }
    return text;
  }
};

bool serve(const Job &job, const fs::path &stage) {
  const std::string output = job.after("-o");
  std::ifstream record(stage / "records" / output);
  std::string command;
  std::string macros;
  if (!std::getline(record, command) || !std::getline(record, macros) ||
      command != job.neutralCommand() || !fs::exists(stage / "ready"))
    return false;

  EqualFiles files(job.build);
  const std::string bed = stage.parent_path();
  const std::string folder = stage;
  std::string rule = output + ":";
  for (std::string input; std::getline(record, input);) {
    const bool generated = input.starts_with("build/");
    const std::string path = (generated ? job.build : job.source) + input.substr(input.find('/'));
    const std::string original = (generated ? folder : bed) + "/" + input;
    if (!files.equal(path, original) &&
        !(generated && input.ends_with("config.h") && agreeOn(macros, path, original)))
      return false;
    rule += " " + path;
  }

  // TableGen leaves an unchanged file alone, so that its users are not compiled again.
  const fs::path ready = stage / "outputs" / output;
  if (!job.tablegen || !files.equal(output, ready)) {
    fs::remove(output);
    fs::copy_file(ready, output);
  }
  std::ofstream depfile(job.after(job.tablegen ? "-d" : "-MF"));
  return static_cast<bool>(depfile << rule << '\n' << std::flush);
}

bool serveFromAnyStage(const Job &job, const fs::path &bed) {
  if (job.source.empty())
    return false;
  for (const char *stage : {"llvm", "clang"}) {
    try {
      if (serve(job, bed / stage))
        return true;
    } catch (const std::runtime_error &) {
      return false; // the real tool will say what is wrong
    }
  }
  return false;
}

/// With paths relative to this folder, ccache shares objects between checkouts.
fs::path commonFolder(const fs::path &one, const fs::path &other) {
  fs::path common;
  const auto end = std::ranges::mismatch(one, other).in1;
  for (auto part = one.begin(); part != end; ++part)
    common /= *part;
  return common;
}

} // namespace

int main(int count, char **arguments) {
  const fs::path bed = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  const std::string name = fs::path(arguments[0]).filename();
  Job job = {Words(arguments + 1, arguments + count), name.ends_with("-tblgen")};
  if (job.command.empty()) {
    std::fputs("usage: serve COMPILER ARGUMENT...\n", stderr);
    return 2;
  }
  constexpr std::string_view headers = "/llvm/include";
  for (const std::string &word : job.command)
    if (word.starts_with("-I") && word.ends_with(headers))
      job.source = word.substr(2, word.size() - 2 - headers.size());

  const bool served = serveFromAnyStage(job, bed);
  if (const char *log = std::getenv("BED_LOG"); log != nullptr && !job.tablegen)
    std::ofstream(log, std::ios::app)
        << (served ? "served " : "compiled ") + job.command.back() + "\n";
  if (served)
    return 0;

  std::string program = job.tablegen ? "/usr/lib/llvm-19/bin/" + name : "ccache";
  setenv("CCACHE_DIR", (bed / "ccache").c_str(), 1);
  setenv("CCACHE_BASEDIR", commonFolder(job.source, job.build).c_str(), 1);
  setenv("CCACHE_NOHASHDIR", "1", 1);
  // ccache would otherwise keep an object for each locale, and none for a header just generated.
  setenv("CCACHE_SLOPPINESS", "locale,include_file_mtime,include_file_ctime", 1);
  arguments[0] = program.data();
  execvp(arguments[0], arguments);
  std::perror(arguments[0]);
  return 127;
}
