#!/usr/bin/env bash
# A compiler launcher. For each run it appends a line to $COMPILES that names the object and a hash
# of every file that was read, so equal lines are runs that a compiler cache would have spared.
set -u
"$@"
status=$?
object='' depfile='' previous=''
for argument in "$@"; do
  [[ $previous == -o ]] && object=$argument
  [[ $previous == -MF ]] && depfile=$argument
  previous=$argument
done
if [[ -v COMPILES && -n $depfile ]]; then
  hash=failed-$$
  ((status != 0)) || hash=$(sed 's/^[^ ]*://; s/\\$//' "$depfile" | tr ' ' '\n' |
    grep -v '^/usr/\|:$' | xargs cksum | cut -d ' ' -f 1 | sort -u | cksum)
  echo "$object $hash" >>"$COMPILES"
fi
exit "$status"
