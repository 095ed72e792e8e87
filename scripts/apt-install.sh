#!/bin/sh
# Install Debian packages that are missing. Does nothing without apt or without root.
set -eu
command -v apt-get >/dev/null && [ "$(id -u)" = 0 ] || exit 0
installed=$(dpkg-query -W -f '${Status}\n' "$@" 2>/dev/null | grep -c 'ok installed' || true)
[ "$installed" -lt $# ] || exit 0
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
