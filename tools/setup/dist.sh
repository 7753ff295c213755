#!/bin/sh
# Makes $OUT/wayfare-$VERSION.tar.gz. The same sources always give the same bytes.
set -eu
. tools/setup/common.sh

sources() {
    if [ -e .git ]; then
        git ls-files -z
    else
        find . \( -path ./build -o -path "./$BUILD" -o -path ./.deps -o -name __pycache__ \) -prune -o \
            ! -type d -printf '%P\0'
    fi
}

make_scratch
sources >"$scratch/found"
LC_ALL=C sort -zu "$scratch/found" >"$scratch/files"
tar -cf "$scratch/source.tar" --format=gnu --owner=0 --group=0 --numeric-owner --mode=u+w,go-w,a+rX --hard-dereference \
    --mtime="@$(source_date)" --transform="s|^|wayfare-$VERSION/|S" --null -T "$scratch/files"
mkdir -p "$OUT"
gzip -n <"$scratch/source.tar" >"$OUT/wayfare-$VERSION.tar.gz"
echo "Made $OUT/wayfare-$VERSION.tar.gz"
