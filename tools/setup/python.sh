#!/bin/sh
# Prints a Python that can run the tests. The first on the PATH often cannot see the system's packages.
for python in "${PYTHON:-}" /usr/bin/python3 python3; do
    if [ -n "$python" ] && "$python" -c 'import msgpack, sqlite3, unittest' 2>/dev/null; then
        echo "$python"
        exit 0
    fi
done
echo "No Python 3 here can import msgpack." >&2
exit 1
