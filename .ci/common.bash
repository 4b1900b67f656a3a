# Shared by the scripts in this folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD

# The checks must never reach a real account, or the cloud's metadata address.
unset COSMOS_ENDPOINT COSMOS_KEY
export COSMOS_DISABLE_IMDS_ACCESS=true

scratch=$(mktemp -d)
emulator_pid=
trap '[[ -z $emulator_pid ]] || kill "$emulator_pid"; rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect FILE PATTERN: some line of the file matches the extended regular expression.
expect() {
  grep -Eq -e "$2" "$1" || fail "no line matches $2 in:"$'\n'"$(<"$1")"
}

# Starts an emulator that lasts until the script ends, and exports its endpoint and key.
start_emulator() {
  local endpoint key
  exec 8< <(exec bin/cosmos-emulator --port 0)
  emulator_pid=$!
  read -r -t 900 -u 8 endpoint key || fail "the emulator did not start"
  export EMULATOR_ENDPOINT=${endpoint#endpoint=} EMULATOR_KEY=${key#key=}
}

# Fetches a stock Spark 4 once, and exports SPARK_HOME.
use_stock_spark() {
  local version=4.1.2
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/spark-cosmos/pyspark-$version
  if [[ ! -f $prefix/complete ]]; then
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" -c conda-forge --no-deps "pyspark=$version"
    touch "$prefix/complete"
  fi
  SPARK_HOME=$(dirname "$(dirname "$(find "$prefix" -path '*/pyspark/bin/spark-submit' -print -quit)")")
  export SPARK_HOME
}
