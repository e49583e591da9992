#!/usr/bin/env bash
# One shard of an export for each task of a Slurm job array. Arguments go to export-terrain, which must be on the PATH:
#
#   sbatch --array=1-100 export.sbatch SITE --window -5000,-5000,5000,5000 --resolution 0.1 --out tiles
#
# To repeat some tasks, say how many there were: SHARDS=100 sbatch --array=7,31 export.sbatch ...
#SBATCH --job-name=moonsite
#SBATCH --cpus-per-task=1
#SBATCH --mem=600M
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

task=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}
if [[ -z ${SHARDS:-} ]] && ((SLURM_ARRAY_TASK_MIN != 1 || SLURM_ARRAY_TASK_MAX != SLURM_ARRAY_TASK_COUNT)); then
    echo "export.sbatch: give --array=1-N, or set SHARDS=N to run only some of the N" >&2
    exit 2
fi
exec export-terrain "$@" --shard "$task/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" --threads "${SLURM_CPUS_PER_TASK:-1}"
