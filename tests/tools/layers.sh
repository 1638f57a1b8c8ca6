#!/usr/bin/env bash
# What tools/check-layers.py finds in a small tree, and how tools/hash-interface.py sees a change.
# shellcheck disable=SC2317 # The tests are called by name.
set -uo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/../support/tap.bash"

tools=$(realpath "$(dirname "$0")/../../tools")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1

# define FILE NAME [BODY]
define() { printf 'void\n%s (void)\n{\n  %s\n}\n' "$2" "${3:-}" >>"tree/engine/$1"; }

make_tree() {
  rm -rf tree
  mkdir -p tree/tools tree/engine/{low,left,right}
  printf 'engine/low\nengine/left engine/right\n' >tree/tools/layers.txt
  touch tree/engine/{low,left,right}/a.h
  define low/a.c plt_low '/* plt_left () */'
  define left/a.c plt_left 'plt_low ();'
  echo '#include "low/a.h"' >>tree/engine/left/a.h
}

finds() {
  local report
  ! report=$(python3 "$tools/check-layers.py" tree) && echo "$report" && grep -qF "$1" <<<"$report"
}

a_tree_in_order_passes() {
  make_tree && python3 "$tools/check-layers.py" tree
}

an_include_upwards_or_sideways_fails() {
  make_tree && echo '#include "left/a.h"' >>tree/engine/low/a.c && finds "low/a.c includes" &&
    make_tree && echo '#include "left/a.h"' >>tree/engine/right/a.h && finds "right/a.h includes"
}

a_call_upwards_fails_with_no_include() {
  make_tree && define low/b.c plt_other 'plt_left ();' && finds "low/b.c calls plt_left()"
}

a_circle_in_one_folder_fails() {
  make_tree && define low/b.c plt_second 'plt_third ();' && define low/c.c plt_third 'plt_low ();' &&
    define low/a.c plt_first 'plt_second ();' && finds "A circle"
}

a_new_folder_needs_a_place() {
  make_tree && mkdir tree/engine/new && touch tree/engine/new/a.h && finds "engine/new has no place"
}

a_bare_flag_in_the_engine_fails() {
  make_tree && define low/b.c plt_keyed '_ ("Give ⟦--rank 2⟧.");' &&
    python3 "$tools/check-layers.py" tree && define low/b.c plt_bare '_ ("Give " "--rank 2.");' &&
    finds "low/b.c names a flag"
}

version() { python3 "$tools/hash-interface.py" tree/engine abi.h abi.d left/a.h && cat abi.h; }

the_interface_version_follows_code_and_not_comments() {
  local first
  make_tree && first=$(version) && grep -q low/a.h abi.d &&
    echo '/* More. */' >>tree/engine/low/a.h && [[ $(version) == "$first" ]] &&
    echo 'int more;' >>tree/engine/low/a.h && [[ $(version) != "$first" ]]
}

check a_tree_in_order_passes
check an_include_upwards_or_sideways_fails
check a_call_upwards_fails_with_no_include
check a_circle_in_one_folder_fails
check a_new_folder_needs_a_place
check a_bare_flag_in_the_engine_fails
check the_interface_version_follows_code_and_not_comments
finish
