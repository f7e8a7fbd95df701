"""What the benchmarks share: a fast server, jobs for it, a stopwatch, and the other tools."""
