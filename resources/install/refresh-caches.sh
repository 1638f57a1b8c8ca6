#!/bin/sh
# Makes the desktop notice what `meson install` put under the prefix: refresh-caches.sh DATADIR
# A package manager does this itself.
set -eu
[ -z "${DESTDIR:-}" ] || exit 0
cd "$MESON_INSTALL_PREFIX"

refresh() { ! command -v "$1" >/dev/null || "$@"; }
refresh update-mime-database "$1/mime"
refresh update-desktop-database -q "$1/applications"
refresh gtk-update-icon-cache -qtf "$1/icons/hicolor"
