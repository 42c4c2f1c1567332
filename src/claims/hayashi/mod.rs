//! The claims of Hayashi, Matsumoto, Shinohara and Takeda.
//!
//! Each check takes the construction that it tests as an argument, so that a test can break it.

mod definitions;
mod learner2;
mod theorem1;
mod theorem2;

use itertools::Itertools;

use super::{Claim, Context, Counterexample, Verdict};
use crate::error::Result;
use crate::logic::TruthTable;
use crate::query::reference::Interpretation;
use crate::query::{ConceptClass, learn};

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "hayashi/table-1",
        statement: "The eleven oracles answer as Table 1 defines them.",
        documented: Verdict::Holds,
        argument: "",
        max_size: 2,
        check: |context| definitions::oracles(context, |query| query),
    },
    Claim {
        id: "hayashi/thm-1",
        statement: "With the target's size known, a class is learnable iff every subset has a short good query.",
        documented: Verdict::Holds,
        argument: "The step from 1/(2δ) ≤ optimum ≤ ⌈ln|C|/δ⌉ to polynomial bounds.",
        max_size: 3,
        check: |context| theorem1::bounds(context, theorem1::lower_bound, learn::theorem1_bound),
    },
    Claim {
        id: "hayashi/def-4",
        statement: "The prose and the formula of Definition 4 define the same specifying queries.",
        documented: Verdict::Refuted,
        argument: "",
        max_size: 3,
        check: |context| {
            definitions::readings(context, [Interpretation::Prose, Interpretation::Formula])
        },
    },
    Claim {
        id: "hayashi/def-4-examples",
        statement: "{EQU(c)} and {wSUP(c), wSUB(c)} are specifying queries for c.",
        documented: Verdict::Holds,
        argument: "",
        max_size: 3,
        check: |context| definitions::examples(context, &["equ", "wsup,wsub"]),
    },
    Claim {
        id: "hayashi/thm-2",
        statement: "With the size unknown, a class is learnable iff it has good queries and short specifying queries.",
        documented: Verdict::Refuted,
        argument: "That the counts of 2ⁿ go on for every n.",
        max_size: 3,
        check: |context| theorem2::check(context, theorem2::Families::EXTREMES),
    },
    Claim {
        id: "hayashi/learner2",
        statement: "LEARNER2 halts with the target.",
        documented: Verdict::Gap,
        argument: "That short specifying queries can be found, which the paper assumes.",
        max_size: 3,
        check: |context| learner2::check(context, Interpretation::Formula, learn::learner2),
    },
    Claim {
        id: "hayashi/cor-1",
        statement: "A class is learnable with equivalence queries iff it has no approximate fingerprints.",
        documented: Verdict::Holds,
        argument: "The step from \"no good EQU query\" to learnability, by Theorem 1 and doubling.",
        max_size: 3,
        check: |context| theorem1::fingerprints(context, |agreeing, share| agreeing < share),
    },
];

/// The class of the functions whose truth tables are the low bits of `tables`.
fn class_of(attributes: usize, tables: impl IntoIterator<Item = u64>) -> ConceptClass {
    let table = |ones: u64| TruthTable::from_fn(attributes, |point| ones >> point & 1 == 1);
    let tables = tables.into_iter().map(|ones| table(ones).expect("the attributes are few"));
    ConceptClass::listed(tables).expect("there are tables, and of one length")
}

/// The most concepts of a class in [`small_classes`].
fn most_concepts(context: &Context) -> usize {
    context.size + 2
}

/// Every class of a few functions of one or two attributes, smallest first, until the deadline.
fn small_classes(context: &Context) -> impl Iterator<Item = Result<ConceptClass>> {
    let shapes = [1, 2].into_iter().cartesian_product(2..=most_concepts(context));
    shapes.flat_map(move |(attributes, concepts)| {
        (0..1 << (1 << attributes)).combinations(concepts).map(move |tables| {
            context.deadline.check()?;
            Ok(class_of(attributes, tables))
        })
    })
}

/// The range of [`small_classes`], in words.
fn small_range(context: &Context) -> String {
    format!("every class of 2 to {} functions of 1 or 2 attributes", most_concepts(context))
}

/// A case about `class`.
fn case(class: &ConceptClass, description: String) -> Counterexample {
    Counterexample::new(description).concepts((0..class.len()).map(|c| class.name(c)).collect())
}

/// The same, with the command that measures `class` under `oracles`.
fn measured_case(class: &ConceptClass, oracles: &str, description: String) -> Counterexample {
    let case = case(class, description);
    let tables = case.concepts.join(" ");
    case.replay(format!(
        "printf '%s\\n' {tables} | autodidact query measure --concepts - --oracles {oracles}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claims::Finding;
    use crate::query::{Fraction, Query, Relation};
    use crate::run::Deadline;

    const SMALL: &Context = &Context { size: 1, seed: 0, deadline: Deadline::NEVER };

    fn verdict(finding: Result<Finding>) -> Verdict {
        finding.unwrap().verdict()
    }

    #[test]
    fn every_verdict_is_the_documented_one() {
        for claim in CLAIMS {
            assert_eq!(verdict((claim.check)(SMALL)), claim.documented, "{}", claim.id);
        }
    }

    #[test]
    fn table_1_fails_if_superset_is_answered_as_subset() {
        let confused = |query| match query {
            Query::Compare { relation: Relation::Superset, weak, hypothesis } => {
                Query::Compare { relation: Relation::Subset, weak, hypothesis }
            }
            other => other,
        };
        assert_eq!(verdict(definitions::oracles(SMALL, confused)), Verdict::Refuted);
    }

    #[test]
    fn theorem_1_fails_with_either_bound_tightened() {
        let without_two = theorem1::bounds(SMALL, |delta| delta.recip(), learn::theorem1_bound);
        assert_eq!(verdict(without_two), Verdict::Refuted);
        let without_delta = |concepts, _| learn::theorem1_bound(concepts, Fraction::from(1));
        let wider = Context { size: 2, ..*SMALL };
        assert_eq!(
            verdict(theorem1::bounds(&wider, theorem1::lower_bound, without_delta)),
            Verdict::Refuted
        );
    }

    #[test]
    fn definition_4_holds_if_both_parts_say_the_same() {
        assert_eq!(
            verdict(definitions::readings(SMALL, [Interpretation::Prose; 2])),
            Verdict::Holds
        );
    }

    #[test]
    fn the_examples_fail_without_the_subset_query() {
        assert_eq!(verdict(definitions::examples(SMALL, &["wsup"])), Verdict::Refuted);
    }

    #[test]
    fn theorem_2_stands_without_the_full_set_in_its_classes() {
        let theorem2::Families { prose, formula } = theorem2::Families::EXTREMES;
        let refutations = |families| theorem2::check(SMALL, families).unwrap().refutations.len();
        let broken = theorem2::Families {
            prose: |points| (0..points).map(|point| 1 << point).collect(),
            formula: |points| {
                [0].into_iter().chain((0..points).map(|point| !(1 << point))).collect()
            },
        };
        assert_eq!(refutations(theorem2::Families { prose, formula }), 2);
        assert_eq!(refutations(theorem2::Families { prose, ..broken }), 1);
        assert_eq!(refutations(theorem2::Families { formula, ..broken }), 1);
        assert_eq!(verdict(theorem2::check(SMALL, broken)), Verdict::Holds);
    }

    #[test]
    fn learner2_holds_under_the_prose_and_falls_with_a_broken_repair() {
        assert_eq!(
            verdict(learner2::check(SMALL, Interpretation::Prose, learn::learner2)),
            Verdict::Holds
        );
        let unverified: learner2::Identifier =
            |_, _| Ok(learn::Identified { concept: 0, goodness: None, size_guess: Some(1) });
        assert_eq!(
            verdict(learner2::check(SMALL, Interpretation::Formula, unverified)),
            Verdict::Refuted
        );
    }

    #[test]
    fn corollary_1_fails_if_the_inequality_is_not_strict() {
        let finding = theorem1::fingerprints(SMALL, |agreeing, share| agreeing <= share);
        assert_eq!(verdict(finding), Verdict::Refuted);
    }
}
