#!/bin/sh
# Usage: packages.sh GROUP...
# Installs whatever those groups of packages.txt lack.
set -eu
. tools/setup/common.sh

present() {
    case $1 in
    compiler) have "${CC%% *}" ;;
    c++) have "${CXX%% *}" ;;
    program) have "$2" ;;
    file) [ -e "$2" ] ;;
    header) printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$2" | preprocess >/dev/null ;;
    module) have pkg-config && { pkg-config --exists "${2%|*}" || pkg-config --exists "${2#*|}"; } ;;
    browser) have "${CHROMIUM:-chromium}" || have chromium-browser || have google-chrome ;;
    python) sh tools/setup/python.sh >/dev/null 2>&1 ;;
    *) return 1 ;;
    esac
}

missing() {
    while read -r group package kind what; do
        case " $* " in
        *" $group "*) present "$kind" "$what" || printf '%s ' "$package" ;;
        esac
    done <tools/setup/packages.txt
}

packages=$(missing "$@")
[ -n "$packages" ] || exit 0
# shellcheck disable=SC2086 # one word a package
apt_install $packages

packages=$(missing "$@")
if [ -n "$packages" ]; then
    say "Installed, but still not found (the compiler is $CC): $packages"
    exit 1
fi
