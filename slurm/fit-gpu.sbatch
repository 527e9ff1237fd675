#!/usr/bin/env bash
# sbatch slurm/fit-gpu.sbatch PHOTO [options]
#SBATCH --job-name=firn-fit-gpu
#SBATCH --ntasks=1
#SBATCH --gpus-per-task=1
#SBATCH --cpus-per-task=4
#SBATCH --time=15:00
#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append

# Slurm runs a copy of this file, so it is asked where the original is.
original=$(squeue -h -j "$SLURM_JOB_ID" -o %o)
# shellcheck source=slurm/job.sh
source "${FIRN_SLURM_DIR:-$(dirname "${original%%.sbatch*}")}/job.sh" || exit
run_firn fit --backend cuda "$@"
