//! Evaluation beside in-process solver loops, and the speed of reading rows.

use autodidact::eval;
use autodidact::formats::{Source, rows};
use autodidact::generate::sample;
use autodidact::logic::{Formula, Lit, Sample, Threshold, Var, seeded};
use autodidact::sat::Deadline;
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
    let masked = |rate| {
        sample::masked(
            &cnf,
            WIDTH,
            ROWS,
            &format!("independent:{rate}").parse().unwrap(),
            &mut seeded(0, 1),
        )
        .unwrap()
    };

    let mut group = criterion.benchmark_group("eval");
    group.sample_size(10).throughput(Throughput::Elements(ROWS as u64));
    // With fewer cells masked, one clause refutes nearly every uniform row.
    for rate in [0.8, 0.9, 0.95] {
        let sample = masked(rate);
        let cubes: Vec<Vec<Lit>> = sample.iter().map(|(row, _)| row.shown().collect()).collect();
        let id = |name| BenchmarkId::new(name, rate);
        group.bench_function(id("cnf"), |b| b.iter(|| values(&cnf, &sample)));
        group.bench_function(id("cadical-loop"), |b| b.iter(|| cadical_loop(&clauses, &cubes)));
        group.bench_function(id("varisat-loop"), |b| b.iter(|| varisat_loop(&clauses, &cubes)));
    }
    let sample = masked(0.1);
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
    let mut solver = cadical_sys::CaDiCal::new();
    solver.set("lucky", 0);
    for clause in clauses {
        clause.iter().map(|lit| lit.to_dimacs()).chain([0]).for_each(|lit| solver.add(lit));
    }
    let is_extendable = |cube: &&Vec<Lit>| {
        cube.iter().for_each(|lit| solver.assume(lit.to_dimacs()));
        matches!(solver.solve(), cadical_sys::Status::SATISFIABLE)
    };
    cubes.iter().filter(is_extendable).count()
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
