#include "experiment/OldFileCheck.h"

#include "text/Text.h"

namespace culprit {

void makeFileCheckDump(const fs::path &build, bool dumps) {
  // Such a tree's lit does not mark where a RUN line's output starts either.
  constexpr auto script = R"(#!/bin/sh
case "$*" in *-input-file*) exec "$0.real" "$@" ;; esac
input=$(mktemp) || exit 2
cat >"$input"
{
  printf '\nRUN: at line 0\n+ FileCheck %s\n<<<<<<\n' $$
  awk '{ print NR ": " $0 }' "$input"
  echo '>>>>>>'
} >&2
"$0.real" "$@" <"$input"
status=$?
rm -f "$input"
exit $status
)";
  const fs::path program = build / "bin/FileCheck";
  const fs::path real = build / "bin/FileCheck.real";
  if (fs::exists(real))
    fs::rename(real, program);
  const std::string bytes = dumps ? readFile(program).value_or("") : "";
  if (!contains(bytes, "check-prefix") || contains(bytes, "dump-input"))
    return;
  fs::rename(program, real);
  writeFile(program, script);
  fs::permissions(program, fs::perms::owner_all);
}

} // namespace culprit
