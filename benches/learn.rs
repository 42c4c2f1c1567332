//! Benchmarks of `learn`.

pub fn benches(_: &mut criterion::Criterion) {}
