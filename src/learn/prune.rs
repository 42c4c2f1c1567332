//! Dropping what a hypothesis does not need in order to fit.

use itertools::Itertools;

use super::completion::has_masked_category;
use super::{LearnError, fits, normal_form, parity, threshold};
use crate::logic::{Class, DecisionList, Family, Formula, Lit, Sample};
use crate::sat::Deadline;

/// Each literal costs an evaluation. Past this size² × rows, which is seconds, they are not tried.
const MAX_WORK: usize = 1 << 35;

/// Shrinks `hypothesis`, which fits `sample` before, after, and when time runs out.
pub fn prune(
    class: Class,
    hypothesis: &mut Formula,
    sample: &Sample,
    deadline: Deadline,
) -> Result<(), LearnError> {
    match (class.family, &*hypothesis) {
        _ if hypothesis.size() <= 1 => return Ok(()),
        (_, Formula::Threshold(function)) => {
            let lighter = threshold::shorten(function.clone(), sample, deadline)?;
            *hypothesis = Formula::Threshold(lighter);
            return Ok(());
        }
        (Family::Conjunction | Family::Disjunction | Family::TermDnf(1), _) => {
            if let Some(shorter) = normal_form::shorten(class, hypothesis, sample, deadline)? {
                *hypothesis = shorter;
                if !has_masked_category(sample) {
                    return Ok(());
                }
            }
        }
        (Family::Parity, _) => {
            if let Some(shorter) = parity::shorten(hypothesis.size(), sample, deadline)? {
                *hypothesis = shorter;
            }
        }
        _ => {}
    }
    if hypothesis.size().saturating_pow(2).saturating_mul(sample.len()) <= MAX_WORK {
        while sweep(hypothesis, sample, deadline)? {}
    }
    Ok(())
}

/// Tries to drop each term or rule, and each literal of one, the last first. Says whether any went.
fn sweep(
    hypothesis: &mut Formula,
    sample: &Sample,
    deadline: Deadline,
) -> Result<bool, LearnError> {
    let mut parts = parts_of(hypothesis);
    let mut has_shrunk = false;
    let mut attempt = |parts: &mut Vec<Part>, edit: &dyn Fn(&mut Vec<Part>)| {
        deadline.check()?;
        let mut fewer = parts.clone();
        edit(&mut fewer);
        let candidate = with_parts(hypothesis, &fewer);
        let is_redundant = fits(&candidate, sample, deadline)?;
        if is_redundant {
            (*parts, *hypothesis, has_shrunk) = (fewer, candidate, true);
        }
        Ok::<_, LearnError>(is_redundant)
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
        _ => hypothesis.literals().into_iter().map(|lit| (vec![lit], true)).collect(),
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
        _ => Formula::Parity { attributes: lists.flatten().map(Lit::var).collect_vec() },
    }
}
