//! The complete learner of 1-decision lists.
//!
//! The solver chooses only whether the list rises or falls in each attribute. That fixes the best
//! completion of every row (Theorem 4.3), so the order of the rules is greedy. Encodings of the
//! order itself are slower by two orders of magnitude.

use super::order::Rules;
use crate::error::Result;
use crate::logic::{Cnf, Formula, Sample};
use crate::sat::Oracle;
use crate::search::directions::Directions;
use crate::search::{Answer, refine};

pub fn learn(sample: &Sample, monotone: bool, oracle: &Oracle<'_>) -> Result<Answer> {
    let directions = Directions::new(sample, monotone);
    let mut rules = None;
    refine::search(&directions.encoding, oracle, |model, more| {
        let rules = rules.get_or_insert_with(|| Rules::new(sample, monotone));
        let list = rules.order(&directions.decode(model));
        let list = list.map_err(|ways_on| {
            more.push(ways_on.into_iter().map(|direction| directions.lit(direction)))
        });
        Ok(list.ok().map(Formula::DecisionList))
    })
}

/// The clauses of the first round.
pub fn encoding(sample: &Sample, monotone: bool) -> Cnf {
    Directions::new(sample, monotone).encoding
}
