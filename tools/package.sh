#!/usr/bin/env bash
# Makes Debian packages of a built Meson folder whose prefix is /usr: package.sh FOLDER
# Each module gets one of its own, so that the rest needs no CUDA, MPI or Apache Arrow.
set -euo pipefail
umask 022

folder=$(realpath "$1")
version=$("$folder/plateau-cli" --version | cut -d' ' -f2)
maintainer="${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@localhost}>"
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# linked_packages NAME: what provides the libraries that its files load. A CUDA Toolkit that did not
# come from a package is left to the user.
linked_packages() {
  local binaries
  mapfile -t binaries < <(find "$1" -type f \( -path '*/bin/*' -o -name '*.so' \))
  dpkg-shlibdeps -O --ignore-missing-info --warnings=0 -l/usr/local/cuda/lib64 "${binaries[@]}" |
    sed -n 's/^shlibs:Depends=//p'
}

# pack NAME DEPENDENCIES SUMMARY DESCRIPTION [RECOMMENDED]
pack() {
  local linked
  mkdir "$1/DEBIAN" # By which dpkg-shlibdeps finds the libraries that the package brings.
  linked=$(linked_packages "$1")
  cat >"$1/DEBIAN/control" <<END
Package: $1
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $(du -sk "$1/usr" | cut -f1)
Depends: $linked, $2
Section: science
Priority: optional${5:+
Recommends: $5}
Description: $3
 $4
END
  (cd "$1" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
  dpkg-deb --root-owner-group --build "$1" "$folder"
}

# pack_module NAME MORE_DEPENDENCIES SUMMARY DESCRIPTION: does nothing if it was not built.
pack_module() {
  local module
  module=$(cd plateau && find . -name "plateau-$1.so")
  [[ -n $module ]] || return 0
  mkdir -p "plateau-$1/${module%/*}"
  mv "plateau/$module" "plateau-$1/$module"
  local own_libraries=${module%/*}/$1
  [[ ! -d plateau/$own_libraries ]] || mv "plateau/$own_libraries" "plateau-$1/$own_libraries"
  find plateau -type d -empty -delete
  pack "plateau-$1" "plateau (= $version)$2" "$3" "$4"
}

meson install -C "$folder" --quiet --no-rebuild --strip --destdir "$stage/plateau"
cd "$stage"
mkdir debian && touch debian/control # dpkg-shlibdeps insists on one.

pack_module arrow "" "Parquet and Feather module for Plateau" "Reads them with Apache Arrow."
pack_module cuda "" "CUDA module for Plateau" "Lets Plateau compute on NVIDIA GPUs."
pack_module mpi ", mpi-default-bin" "MPI module for Plateau" "Lets Plateau share a run among ranks."

# These are found at run time, where dpkg-shlibdeps cannot see them.
unlinked="libopenblas0-openmp, shared-mime-info, fonts-dejavu-core"
[[ ! -e plateau/usr/bin/plateau ]] || unlinked+=", adwaita-icon-theme, librsvg2-common"
pack plateau "$unlinked" "workbench for MTRNNs, NMF and MCMC diagnostics" \
  "Trains recurrent networks, factorises matrices and checks MCMC chains." plateau-arrow
