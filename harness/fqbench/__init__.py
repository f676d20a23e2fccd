"""Checked, repeatable benchmarks of finite-field arithmetic."""
