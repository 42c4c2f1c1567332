//! Conjunctions and parities, each in about n queries.

use super::{missing, propose, source_of_positives};
use crate::logic::{Assignment, Formula, Lit, Var, bits};
use crate::query::{Dialogue, Oracle, QueryError, Relation, point_text};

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
    if !dialogue.oracles().contains(Oracle::Membership) {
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
    if !dialogue.oracles().contains(Oracle::Strong(Relation::Equivalence)) {
        return Err(missing("mem or equ", dialogue));
    }
    let n = dialogue.attributes();
    // The parities that fit the answers are `chosen` plus any sum of `free`.
    let mut chosen = bits::empty(n);
    let mut free: Vec<Vec<u64>> = (0..n).map(|index| bits::collect(n, [index])).collect();
    loop {
        let attributes = bits::members(&chosen).map(Var::from_index).collect();
        let hypothesis = Formula::Parity { attributes };
        let Some(point) = propose(dialogue, Relation::Equivalence, &hypothesis)? else {
            return Ok(hypothesis);
        };
        let ones = bits::collect(n, (0..n).filter(|&index| point.0[index]));
        let is_odd = |set: &Vec<u64>| bits::count_common(set, &ones) % 2 == 1;
        let Some(position) = free.iter().position(is_odd) else {
            return Err(QueryError::OutsideClass(format!(
                "no parity has its values at both {} and the earlier counterexamples",
                point_text(&point)
            )));
        };
        let pivot = free.swap_remove(position);
        for set in free.iter_mut().filter(|set| is_odd(set)).chain([&mut chosen]) {
            bits::update(set, &pivot, |a, b| a ^ b);
        }
    }
}
