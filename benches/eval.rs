//! Benchmarks of `eval`.

pub fn benches(_: &mut criterion::Criterion) {}
