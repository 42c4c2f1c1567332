//! Dropping what a hypothesis does not need in order to fit.

use itertools::Itertools;

use crate::class::Class;
use crate::error::{Error, Result};
use crate::logic::{DecisionList, Formula, Lit, Sample};
use crate::run::Deadline;
use crate::search::fits;

/// Each literal costs an evaluation. Past this size² × rows, which is seconds, they are not tried.
const MAX_WORK: usize = 1 << 35;

/// Shrinks `hypothesis`, which fits `sample` before, after, and when time runs out.
pub fn prune(
    class: Class,
    hypothesis: &mut Formula,
    sample: &Sample,
    deadline: Deadline,
) -> Result<()> {
    if hypothesis.size() <= 1 || class.definition().shorten(hypothesis, sample, deadline)? {
        return Ok(());
    }
    if hypothesis.size().saturating_pow(2).saturating_mul(sample.len()) <= MAX_WORK {
        while sweep(class, hypothesis, sample, deadline)? {}
    }
    Ok(())
}

/// Tries to drop each term or rule, and each literal of one, the last first. Says whether any went.
fn sweep(
    class: Class,
    hypothesis: &mut Formula,
    sample: &Sample,
    deadline: Deadline,
) -> Result<bool> {
    let mut parts = parts_of(hypothesis);
    let mut has_shrunk = false;
    let mut attempt = |parts: &mut Vec<Part>, edit: &dyn Fn(&mut Vec<Part>)| {
        deadline.check()?;
        let mut fewer = parts.clone();
        edit(&mut fewer);
        let candidate = with_parts(hypothesis, &fewer);
        let is_redundant = class.contains(&candidate) && fits(&candidate, sample, deadline)?;
        if is_redundant {
            (*parts, *hypothesis, has_shrunk) = (fewer, candidate, true);
        }
        Ok::<_, Error>(is_redundant)
    };
    for part in (0..parts.len()).rev() {
        if attempt(&mut parts, &|parts| drop(parts.remove(part)))? {
            continue;
        }
        for position in (0..parts[part].0.len()).rev() {
            if parts[part].0.len() > 1 {
                attempt(&mut parts, &|parts| _ = parts[part].0.remove(position))?;
            }
        }
    }
    Ok(has_shrunk)
}

/// A term, a clause, a rule with its decision, or an attribute of a parity.
type Part = (Vec<Lit>, bool);

fn parts_of(hypothesis: &Formula) -> Vec<Part> {
    match hypothesis {
        Formula::Dnf { terms: lists } | Formula::Cnf { clauses: lists } => {
            lists.iter().map(|list| (list.to_vec(), true)).collect()
        }
        Formula::DecisionList(list) => list.rules().map(|(test, to)| (test.to_vec(), to)).collect(),
        Formula::Parity { attributes } => {
            attributes.iter().map(|x| (vec![x.positive()], true)).collect()
        }
        Formula::Threshold(_) | Formula::WideThreshold(_) | Formula::Nested { .. } => Vec::new(),
    }
}

/// The formula of `parts` in the form of `model`.
fn with_parts(model: &Formula, parts: &[Part]) -> Formula {
    let lists = parts.iter().map(|(list, _)| list.iter().copied());
    match model {
        Formula::Dnf { .. } => Formula::dnf(lists),
        Formula::Cnf { .. } => Formula::cnf(lists),
        Formula::DecisionList(list) => {
            Formula::DecisionList(DecisionList::new(parts.iter().cloned(), list.default))
        }
        Formula::Parity { .. } => {
            Formula::Parity { attributes: lists.flatten().map(Lit::var).collect_vec() }
        }
        Formula::Threshold(_) | Formula::WideThreshold(_) | Formula::Nested { .. } => model.clone(),
    }
}
