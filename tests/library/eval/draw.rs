//! Random formulas of every form, and rows with few enough masked cells to enumerate.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::logic::{
    DecisionList, Domain, Expr, Formula, Lit, Observation, Sample, SeededRng, Threshold, Truth, Var,
};

pub const FORMS: usize = 7;

/// Up to seven attributes anywhere in the width, so that literals repeat and clash.
pub fn attributes(width: usize, rng: &mut SeededRng) -> Vec<Var> {
    let count = rng.random_range(1..7);
    let others = (0..count).map(|_| rng.random_range(0..width));
    others.chain([width - 1]).map(Var::from_index).collect()
}

/// With `categorical`, categories and chains of one to four among free attributes.
pub fn domain(width: usize, categorical: bool, rng: &mut SeededRng) -> Domain {
    let mut domain = Domain::default();
    while domain.width() < width {
        if categorical && rng.random() {
            let push = if rng.random() { Domain::push_category } else { Domain::push_chain };
            let size = rng.random_range(1..=4).min(width - domain.width());
            push(&mut domain, size);
        } else {
            domain.push_boolean();
        }
    }
    domain
}

fn lits(attributes: &[Var], most: usize, rng: &mut SeededRng) -> Vec<Lit> {
    let count = if rng.random_ratio(1, 40) { 0 } else { rng.random_range(1..=most) };
    (0..count).map(|_| attributes.choose(rng).unwrap().lit(rng.random())).collect()
}

fn tree(attributes: &[Var], depth: usize, rng: &mut SeededRng) -> Expr {
    if depth == 0 || rng.random_ratio(1, 6) {
        return Expr::Lit(attributes.choose(rng).unwrap().lit(rng.random_bool(0.8)));
    }
    if rng.random_ratio(1, 5) {
        return Expr::Not(Box::new(tree(attributes, depth - 1, rng)));
    }
    let children = (0..rng.random_range(0..5)).map(|_| tree(attributes, depth - 1, rng)).collect();
    [Expr::And, Expr::Or, Expr::Xor][rng.random_range(0..3)](children)
}

pub fn formula(form: usize, attributes: &[Var], rng: &mut SeededRng) -> Formula {
    let count = rng.random_range(0..12);
    match form {
        0 => Formula::cnf((0..count).map(|_| lits(attributes, 4, rng))),
        1 => Formula::dnf((0..count).map(|_| lits(attributes, 4, rng))),
        2 | 3 => {
            let default = rng.random();
            let rules = (0..count).map(|_| (lits(attributes, 2 * form - 3, rng), rng.random()));
            Formula::DecisionList(DecisionList::new(rules, default))
        }
        4 => Formula::Parity {
            attributes: lits(attributes, 6, rng).iter().map(|lit| lit.var()).collect(),
        },
        5 => {
            let scale = *[1, 1, 1000, i64::MAX / 4].choose(rng).unwrap();
            let mut weights = vec![0; attributes.iter().max().unwrap().number()];
            attributes
                .iter()
                .for_each(|var| weights[var.index()] = scale * rng.random_range(-4..=4));
            Formula::Threshold(Threshold { weights, threshold: scale * rng.random_range(-4..=4) })
        }
        _ => Formula::Nested { formula: tree(attributes, 3, rng) },
    }
}

/// Examples of `domain` in which the columns of `attributes` are masked, wholly or in part.
pub fn sample(domain: &Domain, attributes: &[Var], rows: usize, rng: &mut SeededRng) -> Sample {
    let mut sample = Sample::dense(domain.clone());
    for _ in 0..rows {
        let mut row: Observation =
            (0..domain.width()).map(|_| rng.random::<bool>().into()).collect();
        for category in domain.categories() {
            let one = rng.random_range(category.clone());
            category.clone().for_each(|cell| row.set(Var::from_index(cell), (cell == one).into()));
        }
        for chain in domain.chains() {
            let level = rng.random_range(chain.start..=chain.end);
            chain.clone().for_each(|cut| row.set(Var::from_index(cut), (cut < level).into()));
        }
        let rate = rng.random();
        for &attribute in attributes {
            let column = domain.column_of(attribute);
            if rng.random_bool(rate) {
                let hidden = column.filter(|_| rng.random_bool(0.9));
                hidden.for_each(|cell| row.set(Var::from_index(cell), Truth::Star));
            }
        }
        close_chains(&mut row, domain);
        sample.push(row.row(), *Truth::ALL.choose(rng).unwrap()).unwrap();
    }
    sample
}

/// Shows the cuts that the shown ones fix.
pub fn close_chains(row: &mut Observation, domain: &Domain) {
    let shown: Vec<Lit> = row.row().shown().collect();
    for cut in domain.chains().iter().cloned().flatten().map(Var::from_index) {
        row.set(cut, domain.implied(&shown, cut.positive()).into());
    }
}

pub fn sparse(sample: &Sample) -> Sample {
    let mut sparse = Sample::sparse(sample.domain().clone());
    sample.iter().for_each(|(row, label)| sparse.push(row, label).unwrap());
    sparse
}

/// A 3-CNF at the satisfiability threshold, where propagation alone settles little.
pub fn hard_cnf(variables: usize, rng: &mut SeededRng) -> Formula {
    let mut lit = || Var::from_index(rng.random_range(0..variables)).lit(rng.random());
    Formula::cnf((0..variables * 41 / 10).map(|_| [lit(), lit(), lit()]))
}
