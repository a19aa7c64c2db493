#include "build/Recipe.h"

#include "culprit/support/Error.h"
#include "text/Display.h"

#include <fmt/format.h>
#include <llvm/BinaryFormat/ELF.h>

#include <fstream>

namespace culprit {
namespace {

bool isElf(const fs::path &path) {
  std::string start(4, '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start == llvm::ELF::ElfMagic;
}

/// Debian keeps a foreign host's C library in a folder named for it.
Strings emulatorOf(const Host &host) { return {host.emulator, "-L", "/usr/" + host.triple}; }

} // namespace

std::string packagesLackingFor(const Host &host) {
  Strings packages;
  addOnce(packages, findProgram(host.triple + "-g++") ? "" : "g++-" + host.triple);
  addOnce(packages, findProgram(host.emulator) ? "" : "qemu-user");
  return join(packages, " ");
}

const Host &requireHost(const std::string &triple, const Rules &rules) {
  const Host *host = rules.hostFor(triple);
  if (host == nullptr) {
    Strings known;
    for (const Host &one : rules.hosts)
      known.push_back(one.triple);
    throw Error(fmt::format("--host {} is not known; choose one of {}, or add a [[host]] rule",
                            triple, join(known, ", ")));
  }
  if (const std::string lacking = packagesLackingFor(*host); !lacking.empty())
    throw Error(fmt::format("--host {} needs its cross compiler and {} (on Debian: apt install {})",
                            triple, host->emulator, lacking));
  return *host;
}

Strings crossSettings(const Host &host) {
  return {"-DCMAKE_SYSTEM_NAME=Linux",
          "-DCMAKE_SYSTEM_PROCESSOR=" + host.triple.substr(0, host.triple.find('-')),
          fmt::format("-DCMAKE_C_COMPILER={}-gcc", host.triple),
          fmt::format("-DCMAKE_CXX_COMPILER={}-g++", host.triple),
          "-DCMAKE_CROSSCOMPILING_EMULATOR=" + join(emulatorOf(host), ";"),
          "-DLLVM_HOST_TRIPLE=" + host.triple};
}

void runUnderEmulator(const Host &host, const fs::path &build,
                      const std::map<std::string, std::string> &programs) {
  for (const auto &[name, relative] : programs) {
    const fs::path path = build / relative;
    if (fs::is_symlink(path) || !isElf(path))
      continue;
    const fs::path foreign = path.string() + ".foreign";
    fs::rename(path, foreign);
    // lld and clang act by the name that they are called under.
    writeFile(path, fmt::format("#!/bin/sh\nexec {} -0 \"$0\" {} \"$@\"\n",
                                shellJoin(emulatorOf(host)), shellJoin({foreign})));
    fs::permissions(path, fs::perms::owner_all);
  }
}

} // namespace culprit
