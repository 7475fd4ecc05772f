"""Speed and quality, measured. `python -m benchmarks` runs the speed suites; each other script says what it takes."""
