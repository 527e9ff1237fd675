#!/usr/bin/env bash
# sbatch --ntasks=N slurm/scaling-cpu.sbatch SHEET.toml [options]. Runs a sheet on 1, 2, 4 … N ranks: as it is
# (strong scaling), and with one distance near 20 km for each rank (weak scaling). Results go to scaling-JOB/.
#SBATCH --job-name=firn-scaling-cpu
#SBATCH --ntasks=2
#SBATCH --cpus-per-task=1
#SBATCH --time=2:00:00

# Slurm runs a copy of this file, so it is asked where the original is.
original=$(squeue -h -j "$SLURM_JOB_ID" -o %o)
# shellcheck source=slurm/job.sh
source "${FIRN_SLURM_DIR:-$(dirname "${original%%.sbatch*}")}/job.sh" || exit
set -e
folder=scaling-$SLURM_JOB_ID
mkdir "$folder"
read -ra launcher <<<"$FIRN_LAUNCHER"

run_sheet() {
  local name=$1 count=$2
  shift 2
  "${launcher[@]}" -n "$count" "$FIRN_PROGRAM" sheet --backend cpu "$@" --threads "$OMP_NUM_THREADS" --offline --json \
    --out "$folder/$name-$count" >"$folder/$name-$count.json"
}

run_sheet warm-up "$SLURM_NTASKS" "$@" # fills the cache, so that every timed run starts alike
for ((ranks = 1; ; ranks = 2 * ranks < SLURM_NTASKS ? 2 * ranks : SLURM_NTASKS)); do
  run_sheet strong "$ranks" "$@"
  run_sheet weak "$ranks" "$@" --distances "$(seq -s , -f '20.%04g' "$ranks")"
  ((ranks < SLURM_NTASKS)) || break
done
"$FIRN_PROGRAM-scaling-plot" "$folder"
