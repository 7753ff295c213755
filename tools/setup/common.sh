# shellcheck shell=sh
# Shared by the set-up scripts, which run from the project's root.

: "${CC:=cc}" "${CXX:=g++}" "${CPPFLAGS:=}" "${SETUP:=yes}"

say() {
    printf '%s\n' "$*" >&2
}

have() {
    command -v "$1" >/dev/null 2>&1
}

# Runs standard input through the C preprocessor.
preprocess() {
    # shellcheck disable=SC2086 # both may hold several words
    $CC $CPPFLAGS -E -P -x c - 2>/dev/null
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

can_install() {
    [ "$SETUP" != no ] && have apt-get && { [ "$(id -u)" = 0 ] || have sudo; }
}

# A fresh machine has no package lists. One unreachable source is no reason to give up.
apt_update() {
    [ -n "${apt_updated:-}" ] || as_root apt-get update -qq >&2 || true
    apt_updated=yes
}

# The version that apt would install, or nothing.
apt_version() {
    LC_ALL=C apt-cache policy "$1" 2>/dev/null | sed -n 's/^ *Candidate: \([0-9]*:\)\{0,1\}\([0-9].*\)/\2/p'
}

# The first of "a|b" that apt knows, or else the last.
apt_choose() {
    case $1 in
    *'|'*) if [ -n "$(apt_version "${1%%|*}")" ]; then echo "${1%%|*}"; else apt_choose "${1#*|}"; fi ;;
    *) echo "$1" ;;
    esac
}

apt_choose_all() {
    for choices; do apt_choose "$choices"; done | tr '\n' ' ' | sed 's/ $//'
}

# Installs the packages, or says how to.
apt_install() {
    if can_install; then
        say "Installing with apt: $(apt_choose_all "$@")"
        apt_update
        # shellcheck disable=SC2046 # one word a package
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
            -o DPkg::Lock::Timeout=120 $(apt_choose_all "$@") >/dev/null && return
    fi
    say "Wayfare needs packages that are missing. On Debian or Ubuntu, run this as root and try again:"
    say "    apt-get update && apt-get install $(apt_choose_all "$@")"
    say "On other systems, install their equivalents."
    return 1
}

fail() {
    say "$@"
    exit 1
}

# Sets $scratch to a folder that lasts as long as the script.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    trap 'exit 130' HUP INT TERM
}

# The time to stamp on archives: the last commit's, which a source archive keeps as that of its files.
source_date() {
    if [ -n "${SOURCE_DATE_EPOCH:-}" ]; then
        echo "$SOURCE_DATE_EPOCH"
    elif [ -e .git ]; then
        git log -1 --format=%ct
    else
        stat -c %Y Makefile
    fi
}
