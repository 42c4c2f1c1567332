//! Benchmarks of `judge`, of listing a class and of reading formulas.

use autodidact::formats::{Names, text};
use autodidact::generate::concepts::Concepts;
use autodidact::judge::Options;
use autodidact::learn::Answer;
use autodidact::logic::{Class, Family, Sample};
use autodidact::sat::{Deadline, Oracle};
use autodidact::{judge, learn};
use criterion::{Criterion, Throughput};
use itertools::Itertools;

pub fn benches(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("judge");
    let class = Class::of(Family::Conjunction);
    let learner =
        |sample: &Sample| match learn::any(class, sample, &Oracle::embedded(Deadline::NEVER)) {
            Ok(Answer::Hypothesis(hypothesis)) => Some(hypothesis),
            _ => None,
        };
    for (name, max_attributes) in [("small cases", 3), ("default cases", usize::MAX)] {
        let options = Options { cases: 2000, max_attributes, ..Options::default() };
        group.throughput(Throughput::Elements(options.cases as u64)).bench_function(
            name,
            |bencher| {
                bencher.iter(|| {
                    judge::learner(class, &learner, &[], &options).unwrap().assert_passed()
                });
            },
        );
    }
    group.finish();

    for (class, n) in
        [(class, 10), (Class::of(Family::Function), 4), (Class::of(Family::Threshold), 5)]
    {
        criterion.bench_function(&format!("enumerate/{class} on {n}"), |bencher| {
            bencher.iter(|| Concepts::of(class, n).unwrap());
        });
    }

    let dnf = (1..10_000).map(|i| format!("(x{i} & !x{})", i + 1)).join(" | ");
    criterion.bench_function("text/parse 10,000 terms", |bencher| {
        bencher.iter(|| text::parse(&dnf, &Names::default()).unwrap());
    });
}
