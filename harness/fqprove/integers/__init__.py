"""Proofs in odd characteristic: polynomial identities, and bounds by linear programming."""
