//! Angluin's learner of monotone DNF.

use super::{missing, propose, source_of_positives};
use crate::logic::{Assignment, Formula, Lit, point_text};
use crate::query::{Dialogue, OracleKind, QueryError};

/// Learns a monotone DNF of m terms from m + 1 `equ` or `sup` queries and at most mn `mem` queries.
///
/// Each counterexample is walked down to a minimal true point, which is a new term.
///
/// # Errors
/// If an oracle is missing, the answers fit no monotone function, or the dialogue fails.
pub fn monotone_dnf(dialogue: &mut Dialogue) -> Result<Formula, QueryError> {
    let relation = source_of_positives(dialogue)
        .filter(|_| dialogue.oracles().contains(OracleKind::Membership))
        .ok_or_else(|| missing("mem,equ or mem,sup", dialogue))?;
    let mut terms: Vec<Vec<Lit>> = Vec::new();
    loop {
        let hypothesis = Formula::dnf(terms.iter().map(|term| term.iter().copied()));
        let Some(mut point) = propose(dialogue, relation, &hypothesis)? else {
            return Ok(hypothesis);
        };
        if let Some(term) = terms.iter().find(|term| term.iter().all(|&lit| point.satisfies(lit))) {
            return Err(QueryError::OutsideClass(format!(
                "it is 1 at {} and 0 at {}, so it is not monotone",
                point_text(&Assignment::from_lits(point.0.len(), term.iter().copied())),
                point_text(&point)
            )));
        }
        for index in 0..point.0.len() {
            if std::mem::take(&mut point.0[index]) {
                point.0[index] = !dialogue.member(&point)?;
            }
        }
        let term = point.lits().filter(|lit| lit.is_positive()).collect();
        terms.insert(terms.partition_point(|earlier| *earlier < term), term);
    }
}
