# Run a suite through a one-node Slurm on loopback, cancelling a job on the way (needs root)
slurm-trial suite="quick":
    scripts/slurm-trial "$1"

# Install the wheel, the sdist and a git URL into clean environments, build the image, and run each
test-installs *args:
    pytest -m installed "$@"
