"""Results files, the estimator, and every report made from them."""
