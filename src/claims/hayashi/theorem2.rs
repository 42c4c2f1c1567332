//! Theorem 2, with superset queries only: a family of classes against each reading of Definition 4.

use itertools::Itertools;

use super::{class_of, measured_case};
use crate::claims::{Context, Finding};
use crate::error::{Error, Result};
use crate::query::reference::{Interpretation, Reference};
use crate::query::{ConceptClass, Fraction, OracleKind, Relation};

/// For each reading, the truth tables of a class over a number of points. The last is the target.
#[derive(Clone, Copy)]
pub struct Families {
    pub prose: fn(usize) -> Vec<u64>,
    pub formula: fn(usize) -> Vec<u64>,
}

impl Families {
    /// The singletons and the full set; the co-singletons, the empty set and the full set.
    pub const EXTREMES: Self = Self {
        prose: |points| (0..points).map(|point| 1 << point).chain([!0]).collect(),
        formula: |points| (0..points).map(|point| !(1 << point)).chain([0, !0]).collect(),
    };
}

/// One class of a family.
struct Member {
    class: ConceptClass,
    reference: Reference,
}

impl Member {
    fn new(family: fn(usize) -> Vec<u64>, attributes: usize) -> Self {
        let class = class_of(attributes, family(1 << attributes));
        Self {
            reference: Reference::new(&class, OracleKind::Strong(Relation::Superset).into()),
            class,
        }
    }

    /// The most queries that a concept needs in a fixed set.
    fn specifying(&self, reading: Interpretation) -> Option<usize> {
        let least = |concept| self.reference.least_specifying(concept, reading);
        (0..self.class.len()).try_fold(0, |most, concept| Some(least(concept)?.len().max(most)))
    }

    /// The adaptive queries that rule out all but the target.
    fn verification(&self) -> Option<usize> {
        self.reference.verification(self.class.len() - 1)
    }
}

/// Looks for a constant on one side of the theorem and 2ⁿ on the other.
pub fn check(context: &Context, families: Families) -> Result<Finding> {
    let widest = context.size + 1;
    let members = |family| (1..=widest).map(|n| Member::new(family, n)).collect_vec();
    let (prose, formula) = (members(families.prose), members(families.formula));
    let counts = |members: &[Member], count: &dyn Fn(&Member) -> Option<usize>| {
        let counted = |member| {
            context.deadline.check()?;
            count(member).ok_or_else(|| Error::mismatch("superset queries left two concepts"))
        };
        members.iter().map(counted).collect::<Result<Vec<usize>>>()
    };
    let doubles = |counts: &[usize]| counts.iter().zip(1..).all(|(&count, n)| count == 1 << n);
    let list = |counts: &[usize]| counts.iter().join(", ");

    let learning = counts(&prose, &|member| member.reference.optimal())?;
    let fixed = counts(&prose, &|member| member.specifying(Interpretation::Prose))?;
    let only_if = (learning.iter().all(|&queries| queries <= 2) && doubles(&fixed)).then(|| {
        measured_case(&prose[1].class, "sup", format!(
            "\"only if\" fails under the prose: for n = 1 to {widest}, the singletons and the full set are \
             learned in {} queries, but a fixed set that specifies the full set has {}",
            list(&learning),
            list(&fixed)
        ))
    });

    let fixed = counts(&formula, &|member| member.specifying(Interpretation::Formula))?;
    let adaptive = counts(&formula, &Member::verification)?;
    let has_good_queries = |member: &Member| {
        member.reference.goodness() >= Some(Fraction::new(1, member.class.points() + 1))
    };
    let meets_conditions =
        fixed.iter().all(|&queries| queries == 1) && formula.iter().all(has_good_queries);
    let if_part = (meets_conditions && doubles(&adaptive)).then(|| {
        measured_case(&formula[1].class, "sup", format!(
            "\"if\" fails under the formula: with long names for the co-singletons, both conditions hold \
             and one query specifies each concept, but for n = 1 to {widest} the short full set takes {} queries",
            list(&adaptive)
        ))
    });

    let repaired = list(&counts(&prose, &Member::verification)?);
    let cases = prose.iter().chain(&formula).map(|member| member.class.len() as u64).sum();
    Ok(Finding::new(format!("two classes for each n from 1 to {widest}, with superset queries"), cases)
        .refuted_by(only_if)
        .refuted_by(if_part)
        .note(format!(
            "Adaptive verification, which repairs the theorem, takes {repaired} queries in the first class and {} in the second.",
            list(&adaptive)
        )))
}
