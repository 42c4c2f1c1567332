//! Benchmarks of reading, reducing and learning, each at two sizes ten times apart.

use autodidact::formats::{Source, dimacs};
use autodidact::generate::cnf::{pigeonhole, planted};
use autodidact::learn;
use autodidact::logic::seeded;
use autodidact::sat::{Deadline, Oracle};
use autodidact::verify::Verifier;
use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};

pub fn benches(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("verify");
    group.sample_size(10);
    let verifier = Verifier::default();
    for variables in [100_000, 1_000_000] {
        let cnf = planted(variables, 3 * variables, 3, &mut seeded(0, 0)).unwrap();
        let text = cnf.to_string();
        group.throughput(Throughput::BytesDecimal(text.len() as u64));
        group.bench_function(BenchmarkId::new("read", variables), |bencher| {
            let read = |source| dimacs::read(source, dimacs::Header::Enforce).unwrap();
            bencher.iter_batched(
                || Source::from_text("bench", text.clone()),
                read,
                BatchSize::PerIteration,
            );
        });
        for reduction in &verifier.reductions {
            let id = BenchmarkId::new(format!("reduce/{}", reduction.class()), variables);
            group.bench_function(id, |bencher| bencher.iter(|| reduction.rows(&cnf).unwrap()));
        }
    }
    for variables in [1_000, 10_000] {
        let cnf = planted(variables, 3 * variables, 3, &mut seeded(0, 0)).unwrap();
        for reduction in &verifier.reductions {
            let (class, rows) = (reduction.class(), reduction.rows(&cnf).unwrap());
            group.throughput(Throughput::Elements(rows.len() as u64));
            group.bench_function(
                BenchmarkId::new(format!("learn/{class}"), variables),
                |bencher| {
                    bencher.iter(|| {
                        learn::any(class, &rows, &Oracle::embedded(Deadline::NEVER)).unwrap()
                    });
                },
            );
        }
    }
    group.finish();
    let pigeons = pigeonhole(8, 7).unwrap();
    criterion.bench_function("verify/certify/pigeonhole-7", |bencher| {
        bencher.iter(|| verifier.verify(&pigeons, Deadline::NEVER))
    });
}
