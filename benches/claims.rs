//! Benchmarks of masking, of the claims and of simulations.

use autodidact::claims::simulate::Simulation;
use autodidact::claims::{self, Context};
use autodidact::generate::sample;
use autodidact::logic::{Class, Family, seeded};
use autodidact::sat::Deadline;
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

    let claim = claims::select(&["michael/thm-5.2"]).unwrap()[0];
    let context = Context { size: 1, seed: 0, deadline: Deadline::NEVER };
    criterion
        .bench_function("claims/thm-5.2", |bencher| bencher.iter(|| claim.run(&context).unwrap()));

    let simulation = Simulation::new(class, 20, "independent:0.3".parse().unwrap());
    criterion.bench_function("claims/simulate", |bencher| {
        bencher.iter(|| simulation.point(200).unwrap())
    });
}
