//! Benchmarks, a module a job. `cargo bench -- NAME` runs those whose name contains NAME.

mod claims;
mod eval;
mod fit;
mod judge;
mod learn;
mod query;
mod verify;

fn main() {
    let mut criterion = criterion::Criterion::default().configure_from_args();
    claims::benches(&mut criterion);
    eval::benches(&mut criterion);
    fit::benches(&mut criterion);
    judge::benches(&mut criterion);
    learn::benches(&mut criterion);
    query::benches(&mut criterion);
    verify::benches(&mut criterion);
    criterion.final_summary();
}
