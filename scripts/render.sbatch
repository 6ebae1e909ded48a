#!/usr/bin/env bash
# A Slurm array that renders one shard of a study in each task, all into one folder.
#
#   sbatch --array=1-8 render.sbatch SCENE [OPTIONS OF wavetank render]
#
# Tasks are numbered from 1, and there are as many shards as tasks. To run only some again, say how
# many shards there were:
#
#   SHARDS=8 sbatch --array=3,7 render.sbatch SCENE [OPTIONS]
#
# WAVETANK names the program, if it is not on the PATH. sbatch's own options override these:
#SBATCH --job-name=wavetank
#SBATCH --output=wavetank-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --cpus-per-task=2
#SBATCH --mem-per-cpu=1G
#SBATCH --time=1:00:00
#SBATCH --requeue
set -euo pipefail

task=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}
if [[ -z ${SHARDS-} ]] && ((SLURM_ARRAY_TASK_MIN != 1 || SLURM_ARRAY_TASK_MAX != SLURM_ARRAY_TASK_COUNT)); then
    echo "render.sbatch: use --array=1-N, or set SHARDS to run only some of the shards" >&2
    exit 2
fi
exec "${WAVETANK:-wavetank}" render --shard "$task/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
    --jobs "$SLURM_CPUS_PER_TASK" "$@"
