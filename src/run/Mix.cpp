#include "run/MixJson.h"

#include "run/CompilerLine.h"
#include "sys/Subprogram.h"
#include "text/Display.h"
#include <fmt/format.h>

namespace culprit {

fs::path prepareMix(const fs::path &earlier, const Mix &mix, const fs::path &directory,
                    const fs::path &folder) {
  const fs::path bin = folder / "bin";
  fs::remove_all(bin);
  makeDirectories(bin);
  for (const auto &tool : fs::directory_iterator(earlier)) {
    const std::string name = tool.path().filename();
    if (!isCompilerName(name) || !fs::exists(fs::path(mix.later) / name)) {
      fs::create_symlink(tool.path(), bin / name);
      continue;
    }
    Strings command = subprogram("compiler");
    append(command, {folder, name});
    writeFile(bin / name, fmt::format("#!/bin/sh\nexec {} \"$@\"\n", shellJoin(command)));
    fs::permissions(bin / name, fs::perms::owner_all);
  }
  writeFile(
      folder / "plan",
      dumpJson({{"earlier", earlier.string()}, {"directory", directory.string()}, {"mix", mix}}));
  fs::remove_all(folder / "record");
  return bin;
}

std::string recordOfMix(const fs::path &folder) {
  std::string record;
  std::error_code none;
  for (const auto &entry : fs::directory_iterator(folder / "record", none))
    record += readFile(entry.path()).value_or("") + "\n";
  return record;
}

std::vector<Compile> compilesIn(const std::string &record) {
  std::vector<Compile> compiles;
  for (const std::string &line : split(record, "\n"))
    if (const Json json = Json::parse(line, nullptr, /*allow_exceptions=*/false); json.is_object())
      compiles.push_back(json.get<Compile>());
  std::ranges::sort(compiles, {}, &Compile::unit);
  return compiles;
}

} // namespace culprit
