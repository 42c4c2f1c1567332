//! LEARNER2 as Figure 2 prints it, and as the library repairs it.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{case, small_classes, small_range};
use crate::claims::{Context, Finding};
use crate::error::Result;
use crate::query::learn::Identified;
use crate::query::reference::{Interpretation, Reference, answers};
use crate::query::{ConceptClass, Dialogue, OracleKind, QueryError, Relation};

pub type Identifier = fn(&ConceptClass, &mut Dialogue) -> Result<Identified, QueryError>;

/// The two constants have size 1, and every other function has size 2.
fn size(class: &ConceptClass, concept: usize) -> usize {
    if (0..class.points()).map(|point| class.value(concept, point)).all_equal() { 1 } else { 2 }
}

/// Figure 2's output, from a teacher who gives the lowest counterexample.
fn as_printed(
    class: &ConceptClass,
    reference: &Reference,
    target: usize,
    reading: Interpretation,
) -> Option<usize> {
    let queries = reference.queries();
    let fits = |concept, query: usize| {
        answers(class, queries[query], concept).contains(&answers(class, queries[query], target)[0])
    };
    [1, 2].into_iter().find_map(|guess| {
        let mut candidates = (0..class.len()).filter(|&c| size(class, c) <= guess).collect_vec();
        while candidates.len() > 1 {
            let set = candidates.iter().map(|concept| 1 << concept).sum();
            let best = (0..queries.len()).min_by_key(|&query| reference.worst(query, set))?;
            candidates.retain(|&concept| fits(concept, best));
        }
        let hypothesis = *candidates.first()?;
        let specifying = reference.least_specifying(hypothesis, reading)?;
        specifying.into_iter().all(|query| fits(hypothesis, query)).then_some(hypothesis)
    })
}

/// A gap if Figure 2 errs under `reading`; refuted if it errs under the prose, or `repaired` errs.
pub fn check(context: &Context, reading: Interpretation, repaired: Identifier) -> Result<Finding> {
    let (mut cases, mut gap, mut wrong, mut unsound) = (0, None, None, BTreeSet::new());
    for class in small_classes(context) {
        let class = class?;
        let class = class.clone().with_sizes(|concept| size(&class, concept));
        for oracle in OracleKind::all() {
            let reference = Reference::new(&class, oracle.into());
            if reference.optimal().is_none() {
                continue;
            }
            for target in 0..class.len() {
                cases += 1;
                let mistake = |learner: &str, output: Option<usize>| {
                    let output = output.map_or("nothing".into(), |concept| class.name(concept));
                    let target = class.name(target);
                    case(
                        &class,
                        format!(
                            "with {oracle} queries and size 1 for the constants only, {learner} outputs {output} for the target {target}"
                        ),
                    )
                };
                let mut teacher = class.table(target);
                let found = repaired(
                    &class,
                    &mut Dialogue::new(&mut teacher, oracle.into(), context.deadline),
                )?;
                let sound = [
                    ("the repaired LEARNER2", Some(found.concept)),
                    (
                        "LEARNER2 under the prose",
                        as_printed(&class, &reference, target, Interpretation::Prose),
                    ),
                ];
                if let Some((learner, output)) = sound.into_iter().find(|run| run.1 != Some(target))
                {
                    wrong.get_or_insert_with(|| mistake(learner, output));
                }
                let output = as_printed(&class, &reference, target, reading);
                if output != Some(target) {
                    unsound.insert(oracle);
                    // With EQU the paper would ask EQU(h), which is sound, so that case proves less.
                    if oracle != OracleKind::Strong(Relation::Equivalence) {
                        gap.get_or_insert_with(|| mistake("LEARNER2 under the formula", output));
                    }
                }
            }
        }
    }
    let sound = OracleKind::all().filter(|oracle| !unsound.contains(oracle)).join(", ");
    Ok(Finding::new(format!("{}, with each oracle and each target", small_range(context)), cases)
        .refuted_by(wrong)
        .gap_shown_by(gap)
        .note(format!("Under the formula it made no mistake with {sound}.")))
}
