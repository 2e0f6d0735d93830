"""The benchmarks. Each module has a `measure`, which `GROUPS` in run.py names."""
