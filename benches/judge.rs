//! Benchmarks of `judge`.

pub fn benches(_: &mut criterion::Criterion) {}
