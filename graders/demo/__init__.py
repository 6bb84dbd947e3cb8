"""`stat418 demo`, and the made-up students that it and the benchmarks use."""
