#!/bin/sh
# Finds or installs nng, and prints which to use: "system", or "private" for the copy in .deps/nng.
# Given "licences", it fetches those of a private copy that lacks them.
# Before 1.10, a few clients that die mid-request stop a server from accepting any more.
set -eu
. tools/setup/common.sh

private=.deps/nng
gave_up=.deps/nng-unavailable

system_version() {
    printf '#include <nng/nng.h>\nversion NNG_MAJOR_VERSION NNG_MINOR_VERSION\n' | preprocess |
        sed -n 's/^version \([0-9]*\) \([0-9]*\)$/\1.\2/p'
}

# Version 2 has another interface.
is_sound() {
    case $1 in
    1.[1-9][0-9]*) return 0 ;;
    *) return 1 ;;
    esac
}

# copy_licences CONDA FOLDER. They stay in conda's cache, where its record of each package says.
copy_licences() {
    for name in nng mbedtls; do
        cached=$(sed -n 's/.*"extracted_package_dir": *"\([^"]*\)".*/\1/p' "$1/conda-meta/$name"-[0-9]*.json) &&
            mkdir -p "$2" && cp -R "$cached/info/licenses" "$2/$name" || return 1
    done
}

# conda's lib folder also holds a libstdc++ and a libgcc_s, which would hide the system's from any program
# that searched it. So only nng and its TLS library are kept.
fetch_private() {
    [ "$SETUP" != no ] && have micromamba && [ ! -e $gave_up ] || return 1
    say "Installing nng from conda-forge into $private"
    mkdir -p .deps
    work=$(mktemp -d .deps/fetch.XXXXXX) || return 1
    trap 'rm -rf "$work"' EXIT
    trap 'exit 130' INT TERM
    if micromamba create --yes --quiet --prefix "$PWD/$work/conda" --override-channels --channel conda-forge \
        'nng>=1.10,<2' >&2 &&
        mkdir -p "$work/nng/include" "$work/nng/lib" &&
        cp -R "$work/conda/include/nng" "$work/nng/include" &&
        cp -P "$work"/conda/lib/libnng.so* "$work/nng/lib"; then
        find "$work/conda/lib" -name 'lib*mbed*.so*' -exec cp -P {} "$work/nng/lib" \;
        [ -e $private ] || mv "$work/nng" $private
        if [ ! -e $private/licences ] && copy_licences "$work/conda" "$work/licences"; then
            mv "$work/licences" $private
        fi
    else
        touch $gave_up # or every make would wait for the network again
        return 1
    fi
}

use() {
    echo "$1"
    exit 0
}

version=$(system_version)
is_sound "$version" && use system
if [ -e $private/lib/libnng.so ]; then
    [ "${1:-}" != licences ] || [ -e $private/licences ] || fetch_private || true
    use private
fi

if [ -z "$version" ] && can_install; then
    if [ -z "$(apt_version libnng-dev)" ]; then
        say "Updating apt's package lists, to look for nng"
        apt_update
    fi
    is_sound "$(apt_version libnng-dev)" && apt_install libnng-dev && use system
fi

fetch_private && use private

if [ -z "$version" ]; then
    apt_install libnng-dev
    version=$(system_version)
    is_sound "$version" && use system
fi
case $version in
1.*) ;;
*)
    say "Wayfare needs nng 1.x, best 1.10 or later, and found ${version:-none}. Install one, or install micromamba."
    exit 1
    ;;
esac
say "warning: building with nng $version. Before 1.10, clients that die mid-request can stop the server from"
say "warning: accepting connections. Install a later nng, or install micromamba, delete .deps and run make again."
use system
