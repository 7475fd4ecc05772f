"""`python -m benchmarks` measures speed. Each script in quality/ says what it takes."""
