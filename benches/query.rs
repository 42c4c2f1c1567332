//! Benchmarks of `query`.

pub fn benches(_: &mut criterion::Criterion) {}
