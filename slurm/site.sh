# shellcheck shell=bash disable=SC2034
# All that differs between clusters. The environment wins over each value.

# slurm/submit passes these to sbatch. Empty ones take the cluster's defaults.
: "${FIRN_ACCOUNT=}"
: "${FIRN_CPU_PARTITION=}"
: "${FIRN_GPU_PARTITION=}"

# Modules to load, such as "gcc/12 cuda/12.4 openmpi/4.1 gdal", and a conda environment's folder.
: "${FIRN_MODULES=}"
: "${FIRN_CONDA_ENV=}"

# What starts the ranks. If Slurm has no PMIx (see `srun --mpi=list`), use "mpirun --bind-to none".
# --wait ends a job that has lost a rank.
: "${FIRN_LAUNCHER=srun --mpi=pmix --wait=60}"

# The program that these scripts were installed with, or else the checkout's.
[[ ! -x $FIRN_SLURM_DIR/../../../bin/firn || -d $FIRN_SLURM_DIR/../cuda ]] || : "${FIRN_PROGRAM=$FIRN_SLURM_DIR/../../../bin/firn}"
: "${FIRN_PROGRAM=$FIRN_SLURM_DIR/../build/firn}"
: "${FIRN_MOST_REQUEUES=20}"
