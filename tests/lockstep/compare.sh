#!/bin/sh
# Usage: compare.sh PINNED HASHES...
# Requires the builds' hashes to equal each other and the pinned ones. Each file begins with its rules number.
# With RENEW=yes, pins them instead, if that number is new.
set -eu
pinned=$1
shift

fail() {
    printf 'lockstep: %s\n' "$*" >&2
    exit 1
}

for hashes; do
    diff "$1" "$hashes" >&2 || fail "$1 and $hashes differ, so the crowd depends on its compiler or processor."
done

if [ -e "$pinned" ] && [ "$(head -n 1 "$pinned")" = "$(head -n 1 "$1")" ]; then
    diff "$pinned" "$1" >&2 ||
        fail "the hashes changed under the same rules. Raise WF_CROWD_RULES in crowd/crowd.h, then: make lockstep RENEW=yes"
elif [ "${RENEW:-}" = yes ]; then
    cp "$1" "$pinned"
else
    fail "no hashes are pinned for $(head -n 1 "$1"). To pin them: make lockstep RENEW=yes"
fi
echo "lockstep: $# builds agree with $pinned"
