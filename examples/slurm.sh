#!/bin/sh
# Runs a study on a Slurm cluster: sbatch examples/slurm.sh STUDY.yaml RESULTS [KEY=VALUE...]
# The study and its data must be on a file system that all nodes share. If the job is preempted or runs out of
# time, submit it again: finished trials are kept.
#SBATCH --job-name=ohmpond
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=32
#SBATCH --time=01:00:00
#SBATCH --requeue
set -eu

study=$1
results=$2
shift 2

# Load the MPI that Ohmpond was built with here, as in: module load openmpi
# Where that MPI lacks Slurm's PMI, use `mpirun --bind-to none` in place of srun and its options.
exec srun --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
    "${OHMPOND:-ohmpond}" run "$study" -o "$results" "$@"
