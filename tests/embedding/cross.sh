#!/bin/sh
# Usage: cross.sh VOYAGES AARCH64_VOYAGES DLL
# Requires aarch64 to give this machine's hashes, and the DLL to stand alone and export just what the header promises.
set -eu

fail() {
    printf 'cross: %s\n' "$*" >&2
    exit 1
}

"$1" >"$2.expected"
qemu-aarch64 "$2" >"$2.txt"
diff "$2.expected" "$2.txt" >&2 || fail "routes or crowds differ on aarch64."

headers=$(x86_64-w64-mingw32-objdump -p "$3")
needs=$(printf '%s\n' "$headers" | sed -n 's/^[[:space:]]*DLL Name: //p' | LC_ALL=C sort | xargs)
[ "$needs" = "KERNEL32.dll msvcrt.dll" ] || fail "the DLL needs $needs."

printf '%s\n' "$headers" | sed -n '/^\[Ordinal\/Name Pointer\]/,/^$/s/^[[:space:]]*\[.*[0-9]\].*[[:space:]]//p' |
    sort >"$3.exports"
sed -n 's/^WF_API [^(]*[ *]\(wf_[a-z_]*\)(.*/\1/p' include/wayfare.h |
    grep -Ev '^wf_(build|world_open|backup|detach|live_.*)$' | sort | diff - "$3.exports" >&2 ||
    fail "the DLL's exports are not those of wayfare.h."
echo "cross: aarch64 agrees on $(wc -l <"$2.txt") worlds, and the DLL exports $(wc -l <"$3.exports") functions"
