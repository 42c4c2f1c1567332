//! Explanations, implied cells and certificates against the enumeration of completions.

use proptest::prelude::*;

use super::draw;
use crate::error::{Error, FailedCheck};
use crate::eval::{Examiner, Explanation, reference};
use crate::logic::{Assignment, Domain, Formula, Lit, Observation, Row, Truth, Var, seeded};
use crate::sat::Deadline;
use crate::tests::common::formulas::assignments;
use crate::tests::common::seeded_cases;

const WIDTH: usize = 6;

fn showing(cells: impl IntoIterator<Item = Lit>, domain: &Domain) -> Observation {
    let mut row = Observation::hidden(WIDTH);
    cells.into_iter().for_each(|lit| row.set(lit.var(), lit.is_positive().into()));
    draw::close_chains(&mut row, domain);
    row
}

fn is_example(domain: &Domain, example: &Assignment) -> bool {
    domain.categories().iter().all(|c| c.clone().filter(|&i| example.0[i]).count() == 1)
        && domain.chains().iter().all(|c| example.0[c.clone()].is_sorted_by(|a, b| a >= b))
}

fn implied(formula: &Formula, row: Row<'_>, domain: &Domain) -> Option<Vec<Lit>> {
    let models: Vec<_> = assignments(WIDTH)
        .filter(|example| row.masks(Observation::from(example).row()))
        .filter(|example| is_example(domain, example))
        .filter(|example| formula.holds(|var| example[var]))
        .collect();
    let lits = models.first()?.lits().filter(|lit| row.masked.contains(lit.var()));
    Some(lits.filter(|&lit| models.iter().all(|model| model.satisfies(lit))).collect())
}

proptest! {
    #![proptest_config(seeded_cases(500))]

    #[test]
    fn evidence_is_right_and_minimal(form in 0..draw::FORMS, categorical: bool, seed: u64) {
        let rng = &mut seeded(seed, 0);
        let (domain, attributes) = (draw::domain(WIDTH, categorical, rng), draw::attributes(WIDTH, rng));
        let formula = match draw::formula(form, &attributes, rng) {
            Formula::Threshold(function) if seed.is_multiple_of(2) => Formula::WideThreshold((&function).into()),
            formula => formula,
        };
        let mut examiner = Examiner::certified(&formula, &domain);
        let column = |var: Var| domain.category_of(var).map_or(var.index(), |column| column.start);
        for (row, _) in draw::sample(&domain, &attributes, 8, rng).iter() {
            let value = reference(&formula, row, &domain);
            for claimed in Truth::ALL {
                match examiner.confirm(row, claimed, Deadline::NEVER) {
                    Err(Error::Check(FailedCheck::Mismatch(_))) => prop_assert_ne!(claimed, value),
                    other => prop_assert!(other.is_ok() && claimed == value, "{other:?}"),
                }
            }
            prop_assert_eq!(examiner.implied(row, Deadline::NEVER)?, implied(&formula, row, &domain));
            match examiner.explain(row, value, Deadline::NEVER)? {
                Explanation::Open(pair) => for (example, value) in pair.iter().zip([false, true]) {
                    prop_assert!(row.masks(Observation::from(example).row()));
                    prop_assert!(is_example(&domain, example));
                    prop_assert_eq!(formula.holds(|var| example[var]), value);
                },
                Explanation::Forced(cells) => {
                    prop_assert!(cells.iter().all(|&lit| row.value(lit) == Truth::One));
                    prop_assert_eq!(reference(&formula, showing(cells.clone(), &domain).row(), &domain), value);
                    for left_out in &cells {
                        let rest = cells.iter().copied().filter(|lit| column(lit.var()) != column(left_out.var()));
                        prop_assert_eq!(reference(&formula, showing(rest, &domain).row(), &domain), Truth::Star);
                    }
                }
            }
        }
    }
}
