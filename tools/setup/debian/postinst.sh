#!/bin/sh
set -e
# The service is not started: it has no world yet.
[ ! -d /run/systemd/system ] || systemctl daemon-reload || true
