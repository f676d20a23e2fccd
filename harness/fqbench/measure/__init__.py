"""From a suite to a results file: plan, verify, sample."""
