//! Benchmarks of `claims`.

pub fn benches(_: &mut criterion::Criterion) {}
