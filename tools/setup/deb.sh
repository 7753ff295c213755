#!/bin/sh
# Makes $OUT/wayfare_$VERSION_ARCHITECTURE.deb from `make install` and the files of tools/setup/debian.
set -eu
. tools/setup/common.sh
umask 022

: "${MAINTAINER:=The Wayfare authors <wayfare@example.invalid>}"
SOURCE_DATE_EPOCH=$(source_date)
export SOURCE_DATE_EPOCH
architecture=$(dpkg --print-architecture)
library_folder=/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
make_scratch
root=$scratch/debian/wayfare
documents=$root/usr/share/doc/wayfare

write_copyright() {
    cat "$documents/LICENSE"
    if [ -d "$documents/licences" ]; then
        printf '\n%s\n\n' "$library_folder/wayfare holds nng and Mbed TLS, as conda-forge builds them. nng's licence:"
        cat "$documents"/licences/nng/*
        printf '\n%s\n' "Mbed TLS is copyright The Mbed TLS Contributors. It is passed on under the Apache License 2.0," \
            "which is in /usr/share/common-licenses/Apache-2.0."
    fi
}

follow_debian_policy() {
    rm "$root$library_folder/wayfare/installed.txt"
    rmdir --ignore-fail-on-non-empty "$root$library_folder/wayfare"
    mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
    gzip -9n "$root/usr/share/man/man1/wayfare.1"
    write_copyright >"$documents/copyright"
    ln -sf copyright "$documents/LICENSE"
    printf 'wayfare (%s) unstable; urgency=medium\n\n  * Built from the source of version %s.\n\n -- %s  %s\n' \
        "$VERSION" "$VERSION" "$MAINTAINER" "$(date -Ru -d "@$SOURCE_DATE_EPOCH")" | gzip -9n >"$documents/changelog.gz"
    install -D -m 644 tools/setup/debian/lintian-overrides "$root/usr/share/lintian/overrides/wayfare"
    find "$root$library_folder" -type f -name '*.so.*' -exec chmod 644 {} + -exec strip --strip-unneeded -R .comment {} +
    strip -R .comment "$root/usr/bin/wayfare"
    strip --strip-debug -R .comment "$root$library_folder"/*.a
}

# dpkg-shlibdeps wants to be in a source package. It goes by functions, so cannot see that STRICT tables need SQLite 3.37.
find_dependencies() (
    cd "$scratch"
    printf 'Source: wayfare\n\nPackage: wayfare\nArchitecture: any\n' >debian/control
    find "$root$library_folder" -type f -name '*.so.*' -exec dpkg-shlibdeps -O --warnings=0 -xwayfare -xlibsqlite3-0 \
        "$root/usr/bin/wayfare" {} +
)

write_control_files() {
    mkdir "$root/DEBIAN"
    install -m 644 tools/setup/debian/triggers "$root/DEBIAN"
    for script in preinst postinst prerm postrm; do
        [ ! -e tools/setup/debian/$script.sh ] || install tools/setup/debian/$script.sh "$root/DEBIAN/$script"
    done
    for name in $LIBRARIES; do echo "lib$name $SONAME_VERSION wayfare (>= $VERSION)"; done >"$root/DEBIAN/shlibs"
    (cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum) >"$root/DEBIAN/md5sums"
    dependencies=$(find_dependencies)
    cat - tools/setup/debian/control >"$root/DEBIAN/control" <<END
Package: wayfare
Version: $VERSION
Architecture: $architecture
Maintainer: $MAINTAINER
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f1)
Depends: ${dependencies#shlibs:Depends=}, libsqlite3-0 (>= 3.37)
END
}

$MAKE install DESTDIR="$root" PREFIX=/usr BINDIR=/usr/bin LIBDIR="$library_folder" INCLUDEDIR=/usr/include DATADIR=/usr/share \
    PYTHONDIR=/usr/lib/python3/dist-packages >/dev/null
follow_debian_policy
write_control_files
mkdir -p "$OUT"
dpkg-deb --root-owner-group --build "$root" "$OUT/wayfare_${VERSION}_$architecture.deb" >/dev/null
echo "Made $OUT/wayfare_${VERSION}_$architecture.deb"
