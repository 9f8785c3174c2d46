#!/usr/bin/env bash
# Usage, from the project's root: sbatch examples/slurm.sh CONFIG FOLDER
# Submit it again to resume.
#SBATCH --job-name=pitlab
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=32
#SBATCH --time=24:00:00
#SBATCH --requeue
set -euo pipefail

# One rank a node, with a thread a core. Where nodes differ, build with -DPITLAB_ARCH=x86-64-v3.
# PITLAB must have MPI, as a source build has and a wheel lacks; without it the run is refused.
PITLAB=${PITLAB:-$SLURM_SUBMIT_DIR/build/pitlab}
# mpirun starts its ranks with srun, which in Slurm 22.05 to 23.11 does not inherit --cpus-per-task.
export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK
mpirun --bind-to none "$PITLAB" run "$1" --out "$2" --threads "$SLURM_CPUS_PER_TASK"
