#!/bin/bash
# Runs one shard of `autodidact verify`, `claims` or `judge` as a task of a job array.
#
#   sbatch --array=1-8 sweep.sbatch 8 results verify satlib/ --timeout 600 --memory 3G
#
# The number of shards is an argument, and not the array's size, so that one task can be
# submitted again on its own with --array=3. AUTODIDACT names the binary if it is not on PATH.
#
#SBATCH --job-name=autodidact
#SBATCH --cpus-per-task=1
#SBATCH --output=autodidact-%A-%a.log
set -euo pipefail

if (($# < 3)); then
    echo "usage: sbatch --array=1-N sweep.sbatch N RESULT_FOLDER COMMAND [ARGUMENT...]" >&2
    exit 2
fi
shards=$1 folder=$2
shift 2
shard=${SLURM_ARRAY_TASK_ID:?submit this script with --array}
results=$folder/$1-$shard-of-$shards.jsonl
mkdir -p "$folder"

# Our options go straight after the command, since what follows `--` belongs to a judged program.
words=1
if [[ $1 == judge ]]; then words=2; fi
command=("${AUTODIDACT:-autodidact}" "${@:1:words}" --shard "$shard/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}")
arguments=("${@:words+1}")

if [[ $1 == verify ]]; then
    exec "${command[@]}" --results "$results" "${arguments[@]}"
fi
# The other commands do not resume, so their result file appears only when the shard has ended.
status=0
"${command[@]}" --json "${arguments[@]}" >"$results.part" || status=$?
if ((status < 128 && status != 2)); then mv "$results.part" "$results"; fi
exit "$status"
