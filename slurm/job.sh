# shellcheck shell=bash
# What every job does: load the site's software, run firn, and requeue if the time ran out.

FIRN_SLURM_DIR=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=slurm/site.sh
source "$FIRN_SLURM_DIR/site.sh"

for name in $FIRN_MODULES; do module load "$name" || exit; done
[[ -z $FIRN_CONDA_ENV ]] || PATH=$FIRN_CONDA_ENV/bin:$PATH
# srun does not inherit --cpus-per-task.
export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1} OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}

run_firn() {
  local launcher child warned="" code
  read -ra launcher <<<"$FIRN_LAUNCHER"
  # Slurm warns this shell before the limit. A trap runs at once only during `wait`, which it cuts short.
  trap 'warned=yes; kill -USR1 "$child"' USR1
  "${launcher[@]}" "$FIRN_PROGRAM" "$@" --offline &
  child=$!
  while kill -0 "$child" 2>/dev/null; do wait "$child"; done
  wait "$child"
  code=$?
  # Codes up to 3 are finished runs. A job that was cancelled is no longer RUNNING.
  if [[ $code == 75 || ($warned && $code -gt 3) ]] && [[ $(squeue -h -j "$SLURM_JOB_ID" -o %T) == RUNNING ]]; then
    if ((${SLURM_RESTART_COUNT:-0} < FIRN_MOST_REQUEUES)); then
      echo "requeueing job $SLURM_JOB_ID" >&2
      scontrol requeue "$SLURM_JOB_ID"
    else
      echo "not requeued after $FIRN_MOST_REQUEUES restarts; raise --time, and submit it again to resume" >&2
    fi
  fi
  return "$code"
}
