//! Theorem 1, and Corollary 1, which follows from it.

use itertools::Itertools;

use super::{class_of, measured_case, most_concepts, small_classes, small_range};
use crate::claims::{Context, Counterexample, Finding};
use crate::error::Result;
use crate::query::reference::Reference;
use crate::query::teacher::Adversary;
use crate::query::{Dialogue, Fraction, OracleKind, Relation, learn};

/// The queries that the adversary of the proof forces: 1/(2δ).
pub fn lower_bound(goodness: Fraction) -> Fraction {
    (goodness * 2).recip()
}

/// `lower(δ)` ≤ optimum ≤ LEARNER1 ≤ `upper(|C|, δ)`, and with δ = 0 there is no learner.
pub fn bounds(
    context: &Context,
    lower: fn(Fraction) -> Fraction,
    upper: fn(usize, Fraction) -> usize,
) -> Result<Finding> {
    let (mut cases, mut unlearnable, mut wrong) = (0, 0, None);
    for class in small_classes(context) {
        let class = class?;
        for oracle in OracleKind::all() {
            cases += 1;
            let reference = Reference::new(&class, oracle.into());
            let goodness = reference.goodness().filter(|delta| *delta.numer() > 0);
            let fault = match (goodness, reference.optimal()) {
                (None, None) => {
                    unlearnable += 1;
                    continue;
                }
                (Some(delta), Some(optimal)) => {
                    let mut adversary = Adversary::new(&class);
                    let mut dialogue =
                        Dialogue::new(&mut adversary, oracle.into(), context.deadline);
                    learn::learner1(&class, &mut dialogue)?;
                    let asked = dialogue.cost().queries;
                    if lower(delta) <= optimal.into()
                        && optimal.max(asked) <= upper(class.len(), delta)
                    {
                        continue;
                    }
                    format!("δ is {delta}, the optimum is {optimal}, and LEARNER1 asks {asked}")
                }
                (None, Some(_)) => "δ is 0, yet there is a learner".into(),
                (Some(_), None) => "δ is above 0, yet there is no learner".into(),
            };
            wrong.get_or_insert_with(|| {
                measured_case(&class, oracle.name(), format!("with {oracle}, {fault}"))
            });
        }
    }
    Ok(Finding::new(format!("{}, with each oracle", small_range(context)), cases)
        .refuted_by(wrong)
        .note(format!("In {unlearnable} cases δ is 0 and no learner exists.")))
}

/// h has a point where the concepts of T that agree are `few` against |T|/q iff EQU(h) is not 1/q-good.
pub fn fingerprints(context: &Context, few: fn(Fraction, Fraction) -> bool) -> Result<Finding> {
    let class = class_of(2, 0..16);
    let reference = Reference::new(&class, OracleKind::Strong(Relation::Equivalence).into());
    let qs = [Fraction::new(3, 2), 2.into(), 3.into(), 5.into()];
    let most = most_concepts(context) + 1;
    let (mut cases, mut wrong) = (0, None);
    for subset in (2..=most).flat_map(|size| (0..class.len()).combinations(size)) {
        context.deadline.check()?;
        let (set, total) = (subset.iter().map(|c| 1 << c).sum(), Fraction::from(subset.len()));
        for (hypothesis, q) in (0..class.len()).cartesian_product(qs) {
            cases += 1;
            let agreeing = |at| {
                subset
                    .iter()
                    .filter(|&&c| class.value(c, at) == class.value(hypothesis, at))
                    .count()
            };
            let has_fingerprint = (0..class.points()).any(|at| few(agreeing(at).into(), total / q));
            let is_good = total - total / q >= reference.worst(hypothesis, set).into();
            if has_fingerprint == is_good {
                wrong.get_or_insert_with(|| {
                    let name = class.name(hypothesis);
                    Counterexample::new(format!(
                        "at q = {q}, fingerprints and good queries disagree on {name}"
                    ))
                    .concepts(subset.iter().map(|&concept| class.name(concept)).collect())
                });
            }
        }
    }
    let range = format!(
        "every hypothesis and every set of 2 to {most} functions at n = 2, for q = {}",
        qs.iter().join(", ")
    );
    Ok(Finding::new(range, cases).refuted_by(wrong))
}
