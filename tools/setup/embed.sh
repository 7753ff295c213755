#!/bin/sh
# Prints the C source that holds the files named: the table of tools/wayfare/viewer.h.
set -eu

echo '#include "tools/wayfare/viewer.h"'
count=0
for file; do
    count=$((count + 1))
    echo "static const uint8_t file_${count}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};' # an array cannot be empty
done

echo 'const wf_http_file wf_viewer_files[] = {'
count=0
for file; do
    count=$((count + 1))
    echo "{\"${file##*/}\", file_$count, sizeof file_$count - 1},"
done
echo '{0}};'
