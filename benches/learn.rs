//! Benchmarks of `learn`: planted concepts of each class, on tiny and on large samples.

use autodidact::generate::sample::{concept, masked};
use autodidact::learn;
use autodidact::learn::Goal;
use autodidact::logic::{Class, Family, Sample, Truth, seeded};
use autodidact::sat::{Deadline, Oracle};
use criterion::Criterion;

fn planted(class: Class, width: usize, rows: usize) -> Sample {
    let rng = &mut seeded(0, 0);
    let sensor = "independent:0.1,0".parse().expect("the sensor is valid");
    masked(&concept(class, width, 5, rng), width, rows, &sensor, rng).expect("the size is allowed")
}

pub fn benches(criterion: &mut Criterion) {
    use Family::*;
    let oracle = || Oracle::embedded(Deadline::NEVER);
    for family in [Conjunction, DecisionList(1), TermDnf(3), Threshold, Parity] {
        let class = Class::of(family);
        for (width, rows) in [(3, 6), (200, 20_000)] {
            criterion.bench_function(&format!("learn/{}/{width}x{rows}", class.name()), |bench| {
                let sample = planted(class, width, rows);
                bench.iter(|| learn::learn(class, &sample, Goal::Small, &oracle()));
            });
        }
    }
    criterion.bench_function("learn/clash/conjunction", |bench| {
        let class = Class::of(Conjunction);
        let mut sample = planted(class, 200, 20_000);
        sample.labels_mut().iter_mut().step_by(100).for_each(|label| *label = Truth::One);
        bench.iter(|| learn::clash(class, &sample, &oracle()));
    });
}
