//! Conjunctions and parities, each in about n queries.

use super::{missing, propose, source_of_positives};
use crate::logic::gf2::{Added, Sum, System};
use crate::logic::{Assignment, Attributes, Formula, Lit, Var, bits, point_text};
use crate::query::{Dialogue, OracleKind, QueryError, Relation};

/// Learns a conjunction from at most n + 2 `equ` or `sup` queries.
///
/// The hypothesis starts as false, and keeps the literals that all positive counterexamples share.
///
/// # Errors
/// If neither oracle is there, the answers fit no conjunction, or the dialogue fails.
pub fn conjunction(dialogue: &mut Dialogue) -> Result<Formula, QueryError> {
    let relation = source_of_positives(dialogue).ok_or_else(|| missing("equ or sup", dialogue))?;
    let mut term: Option<Vec<Lit>> = None;
    loop {
        let hypothesis = Formula::dnf(term.clone());
        let Some(point) = propose(dialogue, relation, &hypothesis)? else { return Ok(hypothesis) };
        if hypothesis.holds(|attribute| point[attribute]) {
            return Err(QueryError::OutsideClass(format!(
                "it is 0 at {}, where each conjunction that is 1 at the earlier counterexamples is 1",
                point_text(&point)
            )));
        }
        term.get_or_insert_with(|| point.lits().collect()).retain(|&lit| point.satisfies(lit));
    }
}

/// Learns a parity from n `mem` queries, or else from at most n + 1 `equ` queries.
///
/// # Errors
/// If neither oracle is there, the answers fit no parity, or the dialogue fails.
pub fn parity(dialogue: &mut Dialogue) -> Result<Formula, QueryError> {
    if !dialogue.oracles().contains(OracleKind::Membership) {
        return parity_from_counterexamples(dialogue);
    }
    let n = dialogue.attributes();
    let mut attributes = Vec::new();
    for attribute in Var::all(n) {
        if dialogue.member(&Assignment::from_lits(n, [attribute.positive()]))? {
            attributes.push(attribute);
        }
    }
    Ok(Formula::Parity { attributes })
}

/// Each counterexample is a linear equation that is independent of the earlier ones.
fn parity_from_counterexamples(dialogue: &mut Dialogue) -> Result<Formula, QueryError> {
    if !dialogue.oracles().contains(OracleKind::Strong(Relation::Equivalence)) {
        return Err(missing("mem or equ", dialogue));
    }
    let n = dialogue.attributes();
    let mut system = System::new(n);
    loop {
        let attributes = bits::members(&system.solution([])).map(Var::from_index).collect();
        let hypothesis = Formula::Parity { attributes };
        let Some(point) = propose(dialogue, Relation::Equivalence, &hypothesis)? else {
            return Ok(hypothesis);
        };
        let ones = bits::collect(n, (0..n).filter(|&index| point.0[index]));
        let value = !hypothesis.holds(|attribute| point[attribute]);
        if system.add(Sum::new(Attributes::Bits(&ones), value), drop) == Added::Contradiction {
            return Err(QueryError::OutsideClass(format!(
                "no parity has its values at both {} and the earlier counterexamples",
                point_text(&point)
            )));
        }
    }
}
