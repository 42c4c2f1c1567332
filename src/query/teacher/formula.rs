//! Any formula as the target, with comparisons decided by SAT.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Teacher, verdict};
use crate::logic::{Assignment, Formula, Lit, Var};
use crate::query::{Answer, Query, QueryError, Relation};
use crate::sat::{Deadline, Encoder, Incremental, SatError};

/// Answers for a formula. Each counterexample is evaluated, and each "yes" has a checked proof.
#[derive(Clone, Debug)]
pub struct FormulaTeacher {
    target: Formula,
    attributes: usize,
}

impl FormulaTeacher {
    /// The teacher of `target` as a function of `attributes` attributes.
    ///
    /// # Errors
    /// If the formula uses a later attribute.
    pub fn new(target: Formula, attributes: usize) -> Result<Self, QueryError> {
        if target.width() > attributes {
            return Err(QueryError::Width { target: target.width(), class: attributes });
        }
        Ok(Self { target, attributes })
    }
}

impl Teacher for FormulaTeacher {
    fn attributes(&self) -> usize {
        self.attributes
    }

    fn answer(&mut self, query: &Query, deadline: Deadline) -> Result<Answer, QueryError> {
        Ok(match query {
            Query::Membership(point) => self.target.holds(|attribute| point[attribute]).into(),
            Query::Compare { relation, weak, hypothesis } => {
                let (target, attributes) = (&self.target, self.attributes);
                verdict(counterexample(*relation, hypothesis, target, attributes, deadline)?, *weak)
            }
        })
    }

    fn target(&self) -> Option<Formula> {
        Some(self.target.clone())
    }
}

/// A point of at least `attributes` attributes at which `relation` fails, or `None` with a checked proof.
///
/// # Errors
/// If `deadline` passes, or the solver's model or proof is wrong.
pub fn counterexample(
    relation: Relation,
    hypothesis: &Formula,
    target: &Formula,
    attributes: usize,
    deadline: Deadline,
) -> Result<Option<Assignment>, SatError> {
    let attributes = attributes.max(hypothesis.width()).max(target.width());
    let mut circuit = Circuit { solver: Incremental::certified(attributes), gates: <_>::default() };
    let [c, h] = [target, hypothesis].map(|formula| circuit.output(formula));
    let mut solver = circuit.solver;
    for &(h_value, c_value) in relation.violations() {
        // Points with few ones tell the monotone and the Horn learner the most.
        Var::all(attributes).for_each(|attribute| solver.prefer(attribute.lit(false)));
        if solver.solve(&[h.negate_if(!h_value), c.negate_if(!c_value)], deadline)? {
            let point = solver.model(attributes);
            let values = [hypothesis, target].map(|formula| formula.holds(|x| point[x]));
            if values != [h_value, c_value] {
                return Err(SatError::Solver("the solver's model is no counterexample".into()));
            }
            return Ok(Some(point));
        }
    }
    Ok(None)
}

/// An encoder that builds each conjunction once, so that what two formulas share needs no search.
struct Circuit {
    solver: Incremental,
    gates: FxHashMap<Vec<Lit>, Lit>,
}

impl Circuit {
    fn output(&mut self, formula: &Formula) -> Lit {
        match formula {
            // Resolution compares two chains of exclusive ors quickly only if they are in one order.
            Formula::Parity { attributes } => {
                let odd = attributes.iter().sorted().dedup_with_count().filter(|(n, _)| n % 2 == 1);
                self.xor(odd.map(|(_, attribute)| attribute.positive()))
            }
            _ => self.formula(formula, &Var::positive),
        }
    }
}

impl Encoder for Circuit {
    fn fresh(&mut self) -> Lit {
        self.solver.fresh()
    }

    fn add(&mut self, clause: &[Lit]) {
        self.solver.add(clause);
    }

    fn and(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        let gate = self.gates.entry(inputs.into_iter().sorted().dedup().collect());
        *gate.or_insert_with_key(|inputs| self.solver.and(inputs.iter().copied()))
    }
}
