#!/bin/sh
# Usage, from the project's root: tools/demo.sh PROGRAM WORLD
# Compiles the demo world, serves it, asks two questions over the wire and stops the server.
set -eu
program=$1
world=$2
log=$(mktemp)
server=

finish() {
    if [ -n "$server" ]; then
        kill "$server" 2>/dev/null || true
        wait "$server" || true
    fi
    rm -f "$log"
}
trap finish EXIT
trap 'exit 130' HUP INT PIPE TERM

show() {
    printf '\n$ %s\n' "$program $*"
}

run() {
    show "$@"
    "$program" "$@"
}

# Port 0 is any free one; the server says which it got.
wait_for_url() {
    for _ in $(seq 300); do
        url=$(sed -n 's/.*listening on \(tcp:[0-9./:]*[0-9]\).*/\1/p' "$log")
        [ -z "$url" ] || return 0
        kill -0 "$server" 2>/dev/null || break
        sleep 0.1
    done
    cat "$log" >&2
    echo "The server did not start." >&2
    return 1
}

run build data/demo -o "$world"

show serve "$world" --listen tcp://127.0.0.1:0 '&'
"$program" serve "$world" --listen tcp://127.0.0.1:0 2>"$log" &
server=$!
wait_for_url
cat "$log"

run route "$url" inn vault
run chain "$url" isle crypt3
run route "$url" inn lighthouse --traveller mage

printf '\nStopping the server. No server is needed to try more, such as a trip that leaves its zone and comes back:\n'
printf '  %s route %s mill orchard --svg trip.svg\n' "$program" "$world"
