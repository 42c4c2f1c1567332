//! Benchmarks of `fit`.

pub fn benches(_: &mut criterion::Criterion) {}
