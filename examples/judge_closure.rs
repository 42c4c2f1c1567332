//! Judges a Rust learner in this process: `cargo test --example judge_closure`.

use autodidact::judge::{
    JudgeError, Options, {self},
};
use autodidact::logic::{Class, Family, Formula, Sample, Truth, Var};

/// Learns a disjunction of attributes: all that no negative row shows as 1.
fn learn(sample: &Sample) -> Option<Formula> {
    let rows = |label| sample.labelled().filter(move |row| row.2 == label).map(|row| row.1);
    if rows(false).next().is_none() {
        return Some(Formula::constant(true));
    }
    let is_safe = |&attribute: &Var| rows(false).all(|row| row.get(attribute) != Truth::One);
    let clause: Vec<Var> = Var::all(sample.width()).filter(is_safe).collect();
    let fits = rows(true).all(|row| clause.iter().any(|&chosen| row.get(chosen) != Truth::Zero));
    fits.then(|| Formula::cnf([clause.into_iter().map(Var::positive)]))
}

const CLASS: Class = Class::monotone(Family::Disjunction);

fn main() -> Result<(), JudgeError> {
    print!("{}", judge::learner(CLASS, &learn, &[], &Options::default())?);
    Ok(())
}

#[test]
fn the_learner_is_exact() {
    judge::learner(CLASS, &learn, &[], &Options::default()).unwrap().assert_passed();
}
