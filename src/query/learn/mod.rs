//! Learners. The paper's two list a whole class; the others scale to hundreds of attributes.
//!
//! A learner's result is right if the target is in its class. [`confirm`] checks that it is.

mod enumerating;
mod evidence;
mod horn;
mod monotone;
mod simple;

pub(crate) use enumerating::theorem1_bound;
pub use enumerating::{Identified, learner1, learner2};
pub use horn::horn;
pub use monotone::monotone_dnf;
use serde::Serialize;
pub use simple::{conjunction, parity};

use super::{Answer, Dialogue, OracleKind, Query, QueryError, Relation};
use crate::formats::{Names, text};
use crate::logic::{Assignment, Formula, point_text};
use crate::sat::point_with;

/// The grounds for saying that a hypothesis is the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confirmation {
    /// The teacher showed the target, and a checked SAT proof says that they are equivalent.
    Proved,
    /// The teacher said that they are equivalent.
    Affirmed,
    /// The oracles cannot confirm it. It is the target if the target is in the class.
    Assumed,
}

/// Checks that `hypothesis` is the target, as far as the teacher allows.
///
/// A teacher who hides the target is asked one equivalence query, or a subset and a superset
/// query, unless it has said so already. Read the [`cost`](Dialogue::cost) of learning first.
///
/// # Errors
/// [`QueryError::OutsideClass`] if the two differ, or any fault of the teacher or the solver.
pub fn confirm(hypothesis: &Formula, dialogue: &mut Dialogue) -> Result<Confirmation, QueryError> {
    let differs = |answer: Answer| {
        let place = match answer {
            Answer::Counterexample(point) => format!(" at {}", point_text(&point)),
            _ => String::new(),
        };
        QueryError::OutsideClass(format!(
            "only {} fits the answers, and the target differs from it{place}",
            text::display(hypothesis, &Names::default())
        ))
    };
    if let Some(target) = dialogue.target() {
        let (attributes, deadline) = (dialogue.attributes(), dialogue.deadline());
        let found = point_with(
            Relation::Equivalence.violations(),
            [hypothesis, &target],
            attributes,
            deadline,
        )?;
        return found
            .map_or(Ok(Confirmation::Proved), |at| Err(differs(Answer::Counterexample(at))));
    }
    let oracles = dialogue.oracles();
    let ways: [&[Relation]; 2] =
        [&[Relation::Equivalence], &[Relation::Superset, Relation::Subset]];
    let available = |way: &&[Relation]| way.iter().all(|&r| oracles.deciding(r).is_some());
    let Some(way) = ways.into_iter().find(available) else { return Ok(Confirmation::Assumed) };
    for &relation in way {
        if !dialogue.has_affirmed(relation, hypothesis) {
            let weak = !oracles.contains(OracleKind::Strong(relation));
            match dialogue.ask(&Query::Compare {
                relation,
                weak,
                hypothesis: hypothesis.clone(),
            })? {
                Answer::Yes => {}
                no => return Err(differs(no)),
            }
        }
    }
    Ok(Confirmation::Affirmed)
}

/// Asks the strong oracle of `relation`. `None` is "yes".
fn propose(
    dialogue: &mut Dialogue,
    relation: Relation,
    hypothesis: &Formula,
) -> Result<Option<Assignment>, QueryError> {
    let query = Query::Compare { relation, weak: false, hypothesis: hypothesis.clone() };
    Ok(if let Answer::Counterexample(point) = dialogue.ask(&query)? { Some(point) } else { None })
}

/// The oracle that shows a hypothesis from below what it lacks: `equ`, or else `sup`.
fn source_of_positives(dialogue: &Dialogue) -> Option<Relation> {
    let relations = [Relation::Equivalence, Relation::Superset];
    relations
        .into_iter()
        .find(|&relation| dialogue.oracles().contains(OracleKind::Strong(relation)))
}

fn missing(needed: &'static str, dialogue: &Dialogue) -> QueryError {
    QueryError::MissingOracle { needed, given: dialogue.oracles() }
}
