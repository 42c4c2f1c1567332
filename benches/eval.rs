//! Evaluation beside in-process solver loops, and the speed of reading rows.

use autodidact::eval::{self, cost::Workload};
use autodidact::formats::{Source, rows};
use autodidact::logic::{Formula, Lit, Sample, Threshold, Var, seeded};
use autodidact::sat::{Deadline, Encoder, Incremental};
use criterion::{BenchmarkId, Criterion, Throughput};
use rand::RngExt;
use varisat::ExtendFormula;

const WIDTH: usize = 200;
const ROWS: usize = 8192;

pub fn benches(criterion: &mut Criterion) {
    let rng = &mut seeded(0, 0);
    let mut lit = || Var::from_index(rng.random_range(0..WIDTH)).lit(rng.random());
    let clauses: Vec<[Lit; 3]> = (0..3 * WIDTH).map(|_| [lit(), lit(), lit()]).collect();
    let cnf = Formula::cnf(clauses.clone());
    let workload = Workload::new(&cnf, WIDTH, ROWS, rng, Deadline::NEVER).unwrap();

    let mut group = criterion.benchmark_group("eval");
    group.sample_size(10).throughput(Throughput::Elements(ROWS as u64));
    for rate in [0.1, 0.5, 0.9] {
        let sample = workload.sample(rate, rng);
        let cubes: Vec<Vec<Lit>> = sample.iter().map(|(row, _)| row.shown().collect()).collect();
        let id = |name| BenchmarkId::new(name, rate);
        group.bench_function(id("cnf"), |b| b.iter(|| values(&cnf, &sample)));
        group.bench_function(id("cadical-loop"), |b| b.iter(|| cadical_loop(&clauses, &cubes)));
        group.bench_function(id("varisat-loop"), |b| b.iter(|| varisat_loop(&clauses, &cubes)));
    }
    let sample = workload.sample(0.1, rng);
    let parity = Formula::Parity { attributes: Var::all(WIDTH).step_by(20).collect() };
    let weights = (0..WIDTH).map(|_| rng.random_range(-9..=9)).collect();
    let threshold = Formula::Threshold(Threshold { weights, threshold: 0 });
    group.bench_function("parity", |b| b.iter(|| values(&parity, &sample)));
    group.bench_function("threshold", |b| b.iter(|| values(&threshold, &sample)));
    let text = sample.to_string();
    group.throughput(Throughput::Bytes(text.len() as u64)).bench_function("read-obs", |b| {
        b.iter(|| rows::read(Source::from_text("rows", text.as_str()), rows::Format::Obs).unwrap());
    });
}

fn values(formula: &Formula, sample: &Sample) -> usize {
    eval::values(formula, sample, Deadline::NEVER).unwrap().len()
}

fn cadical_loop(clauses: &[[Lit; 3]], cubes: &[Vec<Lit>]) -> usize {
    let mut solver = Incremental::new(WIDTH);
    clauses.iter().for_each(|clause| solver.add(clause));
    cubes.iter().filter(|cube| solver.solve(cube, Deadline::NEVER).unwrap()).count()
}

fn varisat_loop(clauses: &[[Lit; 3]], cubes: &[Vec<Lit>]) -> usize {
    let convert = |lit: Lit| varisat::Lit::from_dimacs(lit.to_dimacs() as isize);
    let mut solver = varisat::Solver::new();
    clauses.iter().for_each(|clause| solver.add_clause(&clause.map(convert)));
    let is_extendable = |cube: &&Vec<Lit>| {
        solver.assume(&cube.iter().copied().map(convert).collect::<Vec<_>>());
        solver.solve().unwrap()
    };
    cubes.iter().filter(is_extendable).count()
}
