#!/bin/sh
set -e
[ "$1" != remove ] || [ ! -d /run/systemd/system ] || systemctl disable --now wayfare.service || true
# Python caches what root imports, which would keep the folder from being removed.
find /usr/lib/python3/dist-packages/wayfare -name __pycache__ -prune -exec rm -rf {} + || true
