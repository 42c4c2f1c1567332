//! Benchmarks of masking, of the claims and of simulations.

use autodidact::generate::sample;
use autodidact::logic::{Class, Family, seeded};
use autodidact::sensor::Process;

pub fn benches(criterion: &mut criterion::Criterion) {
    let class = Class::of(Family::Dnf(2));
    let concept = sample::concept(class, 100, 5, &mut seeded(0, 0));
    for name in ["independent:0.3", "relevant"] {
        let sensor = name.parse().unwrap();
        criterion.bench_function(&format!("claims/sample/{name}"), |bencher| {
            bencher
                .iter(|| sample::masked(&concept, 100, 1000, &sensor, &mut seeded(0, 1)).unwrap());
        });
    }
    let process = Process::of(&"bernoulli:1/3".parse().unwrap(), 3, None).unwrap();
    criterion.bench_function("claims/concealment", |bencher| {
        bencher.iter(|| process.concealment(0..256))
    });

    for (name, arguments) in [
        ("thm-5.2", "claims michael/thm-5.2 --size 1"),
        ("simulate", "simulate --class dnf --k 2 --rows 200"),
    ] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_autodidact"));
        command.args(arguments.split(' '));
        criterion.bench_function(&format!("claims/{name}"), |bencher| {
            bencher.iter(|| assert!(command.output().unwrap().status.success()))
        });
    }
}
