//! Names the answers that leave no concept, and says whether any function at all gives them.

use itertools::Itertools;

use crate::error::Result;
use crate::logic::{Var, bits};
use crate::query::{Answer, ConceptClass, Query, QueryError};
use crate::run::Deadline;
use crate::sat::{Encoder, Incremental};

pub type Exchange = (Query<usize, usize>, Answer<usize>);

/// The error for `exchanges` that no concept of `class` fits.
pub fn explain(
    class: &ConceptClass,
    exchanges: &[Exchange],
    deadline: Deadline,
) -> Result<QueryError> {
    let list = |numbers: &[usize]| {
        let describe = |&number: &usize| {
            let (query, answer) = exchanges[number];
            let answer = answer.map(|&point| class.point(point));
            format!("\n  {}. {}: {answer}", number + 1, class.query_name(query))
        };
        numbers.iter().sorted().map(describe).join("")
    };
    Ok(match contradiction(class, exchanges, deadline)? {
        Some(core) => {
            QueryError::Contradiction(format!("no function gives these answers:{}", list(&core)))
        }
        None => QueryError::OutsideClass(format!(
            "none of its concepts gives these answers:{}",
            list(&irredundant(class, exchanges, deadline)?)
        )),
    })
}

/// Answers that together leave no concept, and of which none can be spared.
fn irredundant(
    class: &ConceptClass,
    exchanges: &[Exchange],
    deadline: Deadline,
) -> Result<Vec<usize>> {
    let after = |set: &[u64], (query, answer): Exchange| class.consistent(set, query, answer);
    let (mut needed, mut left) = (Vec::new(), class.all());
    while !bits::is_empty(&left) {
        deadline.check()?;
        // The answer with which the set runs empty is needed by all those before it.
        let mut set = left.clone();
        let last = exchanges.iter().position(|&exchange| {
            set = after(&set, exchange);
            bits::is_empty(&set)
        });
        let last = last.expect("all answers together leave no concept");
        left = after(&left, exchanges[last]);
        needed.push(last);
    }
    Ok(needed)
}

/// Answers that no function gives, found by SAT with a variable for the target's value at each point.
fn contradiction(
    class: &ConceptClass,
    exchanges: &[Exchange],
    deadline: Deadline,
) -> Result<Option<Vec<usize>>> {
    let mut solver = Incremental::certified(class.points());
    let has = |point, value| Var::from_index(point).lit(value);
    let mut said = Vec::new();
    for &(query, answer) in exchanges {
        deadline.check()?;
        said.push(match query {
            Query::Membership(point) => has(point, answer == Answer::Yes),
            Query::Compare { relation, hypothesis, .. } => {
                let points = match answer {
                    Answer::Counterexample(point) => point..point + 1,
                    _ => 0..class.points(),
                };
                let fails =
                    |at| Some(has(at, relation.violating_value(class.value(hypothesis, at))?));
                solver.or(points.filter_map(fails)).negate_if(answer == Answer::Yes)
            }
        });
    }
    let satisfiable = solver.solve(&said, deadline)?;
    Ok((!satisfiable).then(|| said.iter().positions(|&lit| solver.failed(lit)).collect()))
}
