//! Two formulas side by side.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::logic::{Assignment, Formula, Lit, Var};
use crate::run::Deadline;
use crate::sat::{Encoder, Incremental};

/// A point at which two `formulas` have one of the pairs of `values`, or `None` with a checked proof.
///
/// The point has at least `attributes` attributes.
pub fn point_with(
    values: &[(bool, bool)],
    formulas: [&Formula; 2],
    attributes: usize,
    deadline: Deadline,
) -> Result<Option<Assignment>> {
    let attributes = formulas.map(Formula::width).into_iter().fold(attributes, usize::max);
    let mut circuit = Circuit { solver: Incremental::certified(attributes), gates: <_>::default() };
    let [second, first] = [formulas[1], formulas[0]].map(|formula| circuit.output(formula));
    let mut solver = circuit.solver;
    for &(a, b) in values {
        // Points with few ones tell the monotone and the Horn learner the most.
        Var::all(attributes).for_each(|attribute| solver.prefer(attribute.lit(false)));
        if solver.solve(&[first.negate_if(!a), second.negate_if(!b)], deadline)? {
            let point = solver.model(attributes);
            if formulas.map(|formula| formula.holds(|x| point[x])) != [a, b] {
                return Err(Error::mismatch("the solver's model is no counterexample"));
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
