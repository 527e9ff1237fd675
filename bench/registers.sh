#!/usr/bin/env bash
# Prints each kernel's registers, spills and stack as ptxas reports them. It needs nvcc, but no GPU.
# Usage: bench/registers.sh [ARCHITECTURE]
set -euo pipefail
cd "$(dirname "$0")/.."

echo "| Kernel | Registers | Spilled bytes | Stack bytes |"
echo "|---|---|---|---|"
find cuda -name '*.cu' ! -path 'cuda/core/*' -print0 |
  xargs -0 -n 1 nvcc -std=c++20 -I. -Iinclude -DFIRN_WITH_CUDA=1 -arch="sm_${1:-90}" -cubin -o /dev/null -Xptxas=-v 2>&1 | c++filt |
  awk '/Compiling entry/ { name = $0; sub(/.*run_items</, "", name); sub(/ ?>\(int.*/, "", name)
                          gsub(/([a-z_]+|\(anonymous namespace\))::/, "", name) }
       /stack frame/ { stack = $1; spilled = $5 }
       /Used .* registers/ { print "| " name " | " $5 " | " spilled " | " stack " |" }' | sort -u
