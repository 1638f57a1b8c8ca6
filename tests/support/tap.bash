# Reports shell functions as tests, in TAP. Each writes to the file `log` in the current folder.
n_tests=0 status=0

# check TEST [REASON_TO_SKIP]
check() {
  if [[ -n ${2:-} ]]; then
    echo "ok $((++n_tests)) - $1 # SKIP $2"
  elif "$1" &>log; then
    echo "ok $((++n_tests)) - $1"
  else
    echo "not ok $((++n_tests)) - $1"
    sed 's/^/# /' log
    status=1
  fi
}

finish() {
  echo "1..$n_tests"
  exit "$status"
}
