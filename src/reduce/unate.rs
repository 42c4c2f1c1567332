//! Theorem 5.3's rows: satisfiability to decision lists and thresholds.
//!
//! Each of these functions rises or falls in each attribute. With `00|0`, `11|0` and `**|1` on the
//! columns of a variable, it rises in exactly one of x⁺ and x⁻. The row of a clause masks its
//! literals and is 0 elsewhere, so its label 1 needs the function to rise in one of them.
//! Size: 2n columns, 1 + 2n + m rows.

use super::{SatReduction, Witness, column, pair, true_columns};
use crate::class::{Class, Family};
use crate::error::Result;
use crate::logic::{
    Assignment, Cnf, DecisionList, Domain, Formula, Lit, Sample, Threshold, Truth, Var,
};

/// The classes for which the rows of Theorem 5.3 decide satisfiability.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unate {
    /// Monotone-term 1-decision lists: the theorem itself.
    MonotoneDecisionList,
    /// 1-decision lists over literals.
    DecisionList,
    /// Linear thresholds, which Corollary 4.8 calls properly learnable.
    Threshold,
}

impl SatReduction for Unate {
    fn class(&self) -> Class {
        match self {
            Self::MonotoneDecisionList => Class::monotone(Family::DecisionList(1)),
            Self::DecisionList => Class::of(Family::DecisionList(1)),
            Self::Threshold => Class::of(Family::Threshold),
        }
    }

    fn rows(&self, cnf: &Cnf) -> Result<Sample> {
        let mut rows = negative_rows(cnf);
        Var::all(cnf.variables())
            .for_each(|variable| rows.push_cells([], pair(variable), Truth::One));
        for clause in cnf.clauses().iter() {
            rows.push_cells([], clause.iter().copied().map(column), Truth::One);
        }
        Ok(rows)
    }

    fn lift(&self, cnf: &Cnf, hypothesis: &Formula) -> Assignment {
        let rising: Vec<Lit> = match hypothesis {
            // An attribute's first rule sets its direction, so that one is written last.
            Formula::DecisionList(list) => {
                let rules = list.rules().rev();
                rules
                    .filter_map(|(test, decision)| Some(test.first()?.negate_if(!decision)))
                    .collect()
            }
            other => other.literals(),
        };
        Assignment::from_lits(2 * cnf.variables(), rising).0.into_iter().step_by(2).collect()
    }

    fn witness(&self, cnf: &Cnf, model: &Assignment) -> Witness {
        let mut examples = negative_rows(cnf);
        model.lits().for_each(|lit| examples.push_cells([column(lit)], [], Truth::One));
        for clause in cnf.clauses().iter() {
            examples.push_cells(true_columns(clause, model), [], Truth::One);
        }
        let concept = if *self == Self::Threshold {
            let weights = model.0.iter().flat_map(|&value| if value { [1, -1] } else { [-1, 1] });
            Formula::Threshold(Threshold { weights: weights.collect(), threshold: 1 })
        } else {
            let rule = |lit, decision| ([column(lit).positive()], decision);
            let rules = model.lits().flat_map(|lit| [rule(!lit, false), rule(lit, true)]);
            Formula::DecisionList(DecisionList::new(rules, false))
        };
        Witness { concept, examples }
    }
}

fn negative_rows(cnf: &Cnf) -> Sample {
    let mut rows = Sample::sparse(Domain::boolean(2 * cnf.variables()));
    rows.push_cells([], [], Truth::Zero);
    Var::all(cnf.variables()).for_each(|variable| rows.push_cells(pair(variable), [], Truth::Zero));
    rows
}
