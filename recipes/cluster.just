# Run a suite through a one-node Slurm on loopback, cancelling a job on the way (needs root)
slurm-trial suite="quick":
    scripts/slurm-trial "$1"
