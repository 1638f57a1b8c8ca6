#!/usr/bin/env bash
# Keeps what this release stores, for every later one to open: record.sh PLATEAU-CLI
set -euo pipefail

cli=$(realpath "$1")
folder=$(dirname "$(realpath "$0")")/$("$cli" --version | grep -o '[0-9.]*$')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PLATEAU_HISTORY=history.db

python3 - <<'END'
import math

with open("paths.csv", "w", encoding="utf-8") as file:
    print("sequence,x,y", file=file)
    for i in range(36):
        print(f"{'abc'[i // 12]},{math.sin(i / 3):.3f},{math.cos(i / 5):.3f}", file=file)
with open("counts.csv", "w", encoding="utf-8") as file:
    print("gène,a,b,c,d", file=file)
    for i in range(10):
        print(f"g{i}", *((7 * i + 3 * j * j + i * j) % 11 for j in range(4)), sep=",", file=file)
with open("chains.csv", "w", encoding="utf-8") as file:
    print("chain,mu,sigma", file=file)
    for i in range(120):
        print(f"{1 + i // 60},{math.sin(i * i):.3f},{2 + math.cos(i**3):.3f}", file=file)
with open("frames.npy", "wb") as file:
    header = b"{'descr': '|u1', 'fortran_order': False, 'shape': (36, 8, 8)}".ljust(117) + b"\n"
    file.write(b"\x93NUMPY\x01\x00\x76\x00" + header)
    file.write(bytes(255 * (i % 8 == i // 64 % 8) for i in range(36 * 64)))
END

small=(--fast 6 --slow 3 --iterations 20)
"$cli" mtrnn paths.csv "${small[@]}"
"$cli" mtrnn paths.csv "${small[@]}" --frames frames.npy --frame-iterations 5 --hold-out 0.3
"$cli" nmf counts.csv --rank 2:3 --restarts 3 --max-iterations 50
"$cli" generate 1 --steps 15
"$cli" nmf counts.csv --rank 2 --max-iterations 50 --sweep solver=hals,bld-mult,vb,gibbs
"$cli" mcmc chains.csv --burn-in 0.1 --name 'Zürich <b>'

for id in {1..9}; do
  "$cli" export "$id" --out "$id"
done
mkdir -p "$folder"
sha256sum ./*/*.csv >"$folder/results.sha256"
cp history.db ./*.csv frames.npy 2/network.safetensors "$folder"
