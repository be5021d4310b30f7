"""Run each as `python -m benchmarks.NAME`. Without this file, a dependency's `benchmarks` package would hide them."""
