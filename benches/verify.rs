//! Benchmarks of reading, reducing and learning, each at two sizes ten times apart.

use autodidact::formats::{Source, dimacs};
use autodidact::generate::cnf::Recipe;
use autodidact::learn;
use autodidact::logic::seeded;
use autodidact::sat::{Deadline, Oracle};
use autodidact::verify::Options;
use criterion::{BatchSize, BenchmarkId, Criterion, Throughput};

pub fn benches(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("verify");
    group.sample_size(10);
    let options = Options::default();
    let reductions: Vec<_> = options
        .reductions
        .iter()
        .map(|name| autodidact::reduce::named(name, None).unwrap())
        .collect();
    let formula = |recipe: Recipe| recipe.formula(&mut seeded(0, 0)).unwrap();
    let planted = |variables| {
        formula(Recipe::Random { variables, clauses: 3 * variables, k: 3, planted: true })
    };
    for variables in [100_000, 1_000_000] {
        let cnf = planted(variables);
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
        for reduction in &reductions {
            let id = BenchmarkId::new(format!("reduce/{}", reduction.class()), variables);
            group.bench_function(id, |bencher| bencher.iter(|| reduction.rows(&cnf).unwrap()));
        }
    }
    for variables in [1_000, 10_000] {
        let cnf = planted(variables);
        for reduction in &reductions {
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
    let pigeons = formula(Recipe::Pigeonhole { pigeons: 8, holes: 7 });
    criterion.bench_function("verify/certify/pigeonhole-7", |bencher| {
        bencher.iter(|| autodidact::verify(pigeons.clone(), &options, Deadline::NEVER).unwrap())
    });
}
