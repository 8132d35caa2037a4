"""A made-up class, for `lessonlib demo`, the tests and the benchmarks."""
