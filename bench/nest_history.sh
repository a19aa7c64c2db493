#!/bin/sh
# usage: nest_history.sh CHECKOUT REVISION PROJECT NEW-REPOSITORY
#
# Before llvm-project, LLVM and Clang each had a repository. This copies the last 60,000 commits of
# such a history with every file moved below PROJECT/, where the rules expect it. The new
# repository borrows the files from CHECKOUT, which is only read.
set -eu
[ $# -eq 4 ] || { sed -n 's/^# usage/usage/p' "$0" >&2; exit 2; }

git init --quiet --bare --initial-branch=main "$4"
git -C "$1" rev-parse --path-format=absolute --git-path objects >"$4/objects/info/alternates"
# An llvm/CMakeLists.txt is what marks a tree as llvm-project.
git -C "$1" log --first-parent --reverse --max-count=60000 --format="commit refs/heads/main
committer nobody <> %ct +0000
data <<END-OF-SUBJECT
%s
END-OF-SUBJECT
deleteall
M 100644 inline llvm/CMakeLists.txt
data 0
M 040000 %T $3
" "$2" | git -C "$4" fast-import --quiet
