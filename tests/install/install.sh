#!/usr/bin/env bash
# Installs a build into a scratch folder and checks what arrives there: install.sh BUILD_FOLDER
# shellcheck disable=SC2317 # The tests are called by name.
set -uo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/../support/tap.bash"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
meson install -C "$1" --quiet --no-rebuild --destdir "$scratch/root" >&2 || exit 1
cd "$scratch" || exit 1

installed() { find "$scratch/root" -type f -path "*/$1" | grep .; }
PATH=$(dirname "$(installed bin/plateau-cli)"):$PATH
export LC_ALL=C.UTF-8 XDG_DATA_HOME=$scratch/data PLATEAU_HISTORY=$scratch/history.db

an_example_runs() {
  plateau-cli examples mcmc --out out && [[ -s out/mcmc/summary.csv ]]
}

the_command_line_loads_no_gtk_or_cuda() {
  local libraries
  libraries=$(ldd "$(installed bin/plateau-cli)") && ! grep -E 'libgtk|libadwaita|libmpi|libcu(da|blas)' <<<"$libraries"
}

the_manual_pages_are_well_formed() {
  ! find root -name '*.1' -exec groff -man -Tutf8 -ww -z {} \; 2>&1 | grep .
}

the_manual_page_has_every_command_and_its_flags() {
  local page part
  page=$(groff -man -Tutf8 -P-cbou -rLL=300n "$(installed plateau-cli.1)")
  for part in 'nmf [OPTION' 'examples [OPTION' --burn-in=X --blend-with=TEXT 'EXIT STATUS'; do
    grep -F -- "$part" <<<"$page" || return
  done
}

# completes EXPECTED WORD...
completes() {
  COMP_WORDS=(plateau-cli "${@:2}") COMP_CWORD=$(($# - 1))
  _plateau_cli plateau-cli
  echo "${*:2}: got '${COMPREPLY[*]}'"
  [[ ${COMPREPLY[*]} == "$1" ]]
}

commands_flags_choices_and_runs_are_completed() {
  # shellcheck source=/dev/null
  source "$(installed completions/plateau-cli)"
  completes 'mtrnn mcmc' m &&
    completes '--burn-in --burn-in-draws' mcmc --bu &&
    completes 'adam adagrad adadelta' mtrnn --optimizer ada &&
    completes 'pdf svg png' export --format = &&
    completes svg export --format = s &&
    completes 'none' nmf --figures n &&
    completes 'trace,corner' mcmc --figures trace,corn &&
    completes 1 show '' &&
    completes '' export 1 --out '' &&
    completes '' nmf --json ''
}

the_desktop_entry_is_valid() {
  desktop-file-validate "$(installed '*.desktop')" && installed 'apps/org.plateau.Plateau.svg'
}

the_appstream_data_is_valid() {
  appstreamcli validate --no-net "$(installed '*.metainfo.xml')"
}

every_type_that_the_window_opens_is_known() {
  local type
  mkdir -p mime/packages
  cp "$(installed 'mime/packages/*.xml')" /usr/share/mime/packages/freedesktop.org.xml mime/packages
  update-mime-database mime || return
  while read -rd ';' type; do
    grep -Fx "$type" mime/types || return
  done < <(sed -n 's/^MimeType=//p' "$(installed '*.desktop')")
}

the_manual_page_has_the_windows_flags() {
  local flags flag
  flags=$(plateau --help | sed -n '/^Application Options/,$s/^  \(--[a-z-]*\).*/\1/p' | grep .) || return
  for flag in $flags; do
    grep -F -- "${flag//-/\\-}" "$(installed plateau.1)" || return
  done
}

without_window=$([[ -e $1/plateau ]] || echo "the window is not built")
check an_example_runs
check the_command_line_loads_no_gtk_or_cuda
check the_manual_pages_are_well_formed
check the_manual_page_has_every_command_and_its_flags
check commands_flags_choices_and_runs_are_completed
check the_desktop_entry_is_valid "$without_window"
check the_appstream_data_is_valid "$without_window"
check every_type_that_the_window_opens_is_known "$without_window"
check the_manual_page_has_the_windows_flags "$without_window"
finish
