#!/bin/sh
# Usage, by `make install`: install.sh LINK_PROGRAM [NAME LINK LIBS HEADERS ABOUT]...
# Gathers everything in a scratch folder first, so that a failure leaves the installed copy as it was.
set -eu
. tools/setup/common.sh
umask 022

for folder in "$PREFIX/" "$BINDIR" "$LIBDIR" "$INCLUDEDIR" "$DATADIR" "${PYTHONDIR:-/}"; do
    case $folder in
    /*) ;;
    *) fail "Folders to install in must be absolute, and \"$folder\" is not." ;;
    esac
done
make_scratch
stage=$scratch/stage
private=$LIBDIR/wayfare
documents=$DATADIR/doc/wayfare

# put FOLDER FILE...
put() {
    into=$stage$1
    shift
    mkdir -p "$into" && cp -RP "$@" "$into"
}

# write FILE, from standard input
write() {
    mkdir -p "$stage${1%/*}" && cat >"$stage$1"
}

# link COMMAND FOLDER NAME. The private nng is found from wherever the file itself is.
link() {
    mkdir -p "$stage$2"
    output=$stage$2/$3
    search=
    case $NNG:$1 in
    private:*-lnng*) search="\$ORIGIN/$(realpath -ms --relative-to="$2" "$private")" ;;
    esac
    eval "$1 ${search:+-Xlinker -rpath -Xlinker \"\$search\"} -o \"\$output\""
    $STRIP "$output"
}

# A folder as pkg-config wants it: from ${prefix} if it can be, and with spaces escaped.
for_pkg_config() {
    case $1 in
    "$PREFIX"/*) printf '%s\n' "\${prefix}${1#"$PREFIX"}" ;;
    *) printf '%s\n' "$1" ;;
    esac | sed 's/ /\\ /g'
}

# put_library NAME LINK LIBS HEADERS ABOUT
put_library() {
    link "$2" "$LIBDIR" "lib$1.so.$VERSION"
    ln -s "lib$1.so.$VERSION" "$stage$LIBDIR/lib$1.so.$SONAME_VERSION"
    ln -s "lib$1.so.$SONAME_VERSION" "$stage$LIBDIR/lib$1.so"
    put "$LIBDIR" "$BUILD/lib$1.a"
    $STRIP "$stage$LIBDIR/lib$1.a"
    # shellcheck disable=SC2086 # one word a header
    put "$INCLUDEDIR" $4
    write "$LIBDIR/pkgconfig/$1.pc" <<END
prefix=$(for_pkg_config "$PREFIX")
libdir=$(for_pkg_config "$LIBDIR")
includedir=$(for_pkg_config "$INCLUDEDIR")

Name: $1
Description: $5
Version: $VERSION
Cflags: -I\${includedir}
Libs: -L\${libdir} -l$1
Libs.private: $(printf '%s\n' "$3" | sed "s|-L.deps/nng/lib|-L\${libdir}/wayfare -Wl,-rpath,\${libdir}/wayfare|")
END
}

put_private_nng() {
    [ -d .deps/nng/licences ] || fail "The licences of .deps/nng are missing. Delete .deps and run make again."
    put "$private" .deps/nng/lib/*.so*
    put "$documents" .deps/nng/licences
}

put_manuals() {
    data=$(printf '%s\n' "$DATADIR" | sed 's/[&|\\]/\\&/g; s/[ -]/\\\\&/g')
    sed "s|@DATADIR@|$data|" "$BUILD/manual/wayfare.1" | write "$DATADIR/man/man1/wayfare.1"
    write "$DATADIR/bash-completion/completions/wayfare" <"$BUILD/manual/wayfare.bash"
    write "$DATADIR/zsh/site-functions/_wayfare" <"$BUILD/manual/wayfare.zsh"
    put "$DATADIR/fish/vendor_completions.d" "$BUILD/manual/wayfare.fish"
    put "$documents" README.md LICENSE docs
}

put_unit() {
    programs=$(printf '%s\n' "$BINDIR" | sed 's/[&|\\]/\\&/g; s/%/%%/g')
    sed "s|@BINDIR@|$programs|" tools/setup/wayfare.service | write "$PREFIX/lib/systemd/system/wayfare.service"
}

put_demo() {
    put "$DATADIR/wayfare" data/demo
    "$BUILD/wayfare" build data/demo -o "$stage$DATADIR/wayfare/demo.world" >"$scratch/log" 2>&1 ||
        fail "$(cat "$scratch/log")"
}

# Where the system's Python looks under this prefix, or else where any Python's would be. Nothing if there is none.
python_folder() {
    python=/usr/bin/python3
    have $python || python=python3
    have $python || return 0
    $python -I -c 'import site, sys, sysconfig
prefix = sys.argv[1].rstrip("/")
known = [folder for folder in site.getsitepackages() if folder.startswith(prefix + "/lib")]
print(known[0] if known else sysconfig.get_path("purelib", "posix_prefix", {"base": prefix}))' "$PREFIX"
}

put_clients() {
    put "$DATADIR/wayfare" clients
    : "${PYTHONDIR:=$(python_folder)}"
    [ -z "$PYTHONDIR" ] || put "$PYTHONDIR" clients/python/wayfare
    put "$DATADIR/lua/5.4" clients/lua/wayfare.lua clients/lua/wayfare
    find "$stage" \( -name __pycache__ -o -name .mypy_cache -o -name '*.egg-info' \) -prune -exec rm -rf {} +
}

link "$1" "$BINDIR" wayfare
shift
while [ $# -gt 0 ]; do
    put_library "$@"
    shift 5
done
[ "$NNG" != private ] || put_private_nng
put_manuals
put_demo
put_clients
put_unit

chmod -R u+w,go-w,a+rX "$stage"
write "$private/installed.txt" </dev/null
(cd "$stage" && find . ! -type d | LC_ALL=C sort) >"$scratch/files"
sed 's/^\.//' "$scratch/files" | write "$private/installed.txt"

# What an earlier version installed goes first. No folder is listed, so those that exist keep their modes.
[ ! -e "$DESTDIR$private/installed.txt" ] || sh tools/setup/uninstall.sh >/dev/null
mkdir -p "$DESTDIR/"
tar -C "$stage" -cf "$scratch/files.tar" -T "$scratch/files"
tar -C "$DESTDIR/" -xmf "$scratch/files.tar" --no-same-owner

if [ -z "$DESTDIR" ] && [ "$(id -u)" = 0 ] && have ldconfig; then
    case $LIBDIR in /usr/* | /lib*) ldconfig ;; esac
fi
echo "Installed Wayfare $VERSION in $DESTDIR$PREFIX"
