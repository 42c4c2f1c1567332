//! Benchmarks of `verify`.

pub fn benches(_: &mut criterion::Criterion) {}
