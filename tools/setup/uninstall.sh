#!/bin/sh
# Removes the files that `make install` listed, and those of Wayfare's own folders that this leaves empty.
set -eu
. tools/setup/common.sh

list=$DESTDIR$LIBDIR/wayfare/installed.txt
[ -e "$list" ] || fail "There is no $list. Give the PREFIX, LIBDIR and DESTDIR that \`make install\` had."
files=$(cat "$list")

# each COMMAND..., on the paths of standard input
each() {
    while read -r path; do printf '%s\0' "$DESTDIR$path"; done | xargs -0 -r "$@"
}

printf '%s\n' "$files" | sed -n 's|/[^/]*\.py$|/__pycache__|p' | sort -u | each rm -rf
printf '%s\n' "$files" | each rm -f
# Each file's folders, up to the last that is called wayfare; the deepest first.
printf '%s\n' "$files" |
    sed -nE '\#/wayfare/#!d
        :up
        s|/[^/]*$||p
        \|/wayfare$|!b up' | LC_ALL=C sort -ru | each rmdir --ignore-fail-on-non-empty
echo "Removed Wayfare, as listed in $list"
