"""Other solvers, each given a problem file and timed in processor seconds."""
