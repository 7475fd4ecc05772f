"""Speed and quality, measured. `python -m benchmarks` runs the speed suites; each script in quality/ says what it takes."""
