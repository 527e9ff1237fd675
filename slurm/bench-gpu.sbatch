#!/usr/bin/env bash
# sbatch slurm/bench-gpu.sbatch [firn-bench's options]. Checks every kernel on one GPU, then times it beside 16 cores.
#SBATCH --job-name=firn-bench-gpu
#SBATCH --ntasks=1
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=16
#SBATCH --time=1:00:00

# Slurm runs a copy of this file, so it is asked where the original is.
original=$(squeue -h -j "$SLURM_JOB_ID" -o %o)
# shellcheck source=slurm/job.sh
source "${FIRN_SLURM_DIR:-$(dirname "${original%%.sbatch*}")}/job.sh" || exit
set -e
srun "$FIRN_PROGRAM-bench" --check --backend cuda
if command -v compute-sanitizer >/dev/null; then
  srun compute-sanitizer --error-exitcode 1 "$FIRN_PROGRAM-bench" --no-reference --backend cuda --size 320 --repeat 1 --warmup 0
else
  echo "compute-sanitizer is not on the PATH, and was not run" >&2
fi
srun "$FIRN_PROGRAM-bench" --repeat 20 --warmup 3 --csv "bench-$SLURM_JOB_ID.csv" --json "bench-$SLURM_JOB_ID.json" "$@"
