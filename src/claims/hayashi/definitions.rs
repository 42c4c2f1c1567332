//! Table 1 and Definition 4.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{case, class_of, small_classes, small_range};
use crate::claims::{Context, Counterexample, Finding};
use crate::error::{Error, Result};
use crate::query::reference::{Interpretation, Reference, answers};
use crate::query::teacher::{FormulaTeacher, Teacher};
use crate::query::{OracleKind, Oracles, Query};

/// The teachers by truth table and by SAT, asked `posed(query)`, give an answer that Table 1 allows.
pub fn oracles(context: &Context, posed: fn(Query) -> Query) -> Result<Finding> {
    let attributes = context.size.min(2);
    let class = class_of(attributes, 0..1 << (1 << attributes));
    let (mut cases, mut wrong) = (0, None);
    for target in 0..class.len() {
        let mut by_sat = FormulaTeacher::new(class.formula(target), attributes)?;
        for query in OracleKind::all().flat_map(|oracle| class.queries(oracle)) {
            let allowed = answers(&class, query, target);
            for teacher in [&mut class.table(target) as &mut dyn Teacher, &mut by_sat] {
                cases += 1;
                let answer = teacher.answer(&posed(class.spell(query)), context.deadline)?;
                if !allowed.iter().any(|allowed| allowed.map(|&at| class.point(at)) == answer) {
                    let (query, target) = (class.query_name(query), class.name(target));
                    wrong.get_or_insert(Counterexample::new(format!(
                        "{target} answers {query} with {answer}"
                    )));
                }
            }
        }
    }
    let range =
        format!("every query about every function at n = {attributes}, by table and by SAT");
    Ok(Finding::new(range, cases).refuted_by(wrong))
}

/// A set of queries specifies a concept under one of `readings` iff it does under the other.
pub fn readings(context: &Context, readings: [Interpretation; 2]) -> Result<Finding> {
    let (mut cases, mut first, mut differing) = (0, None, BTreeSet::new());
    for class in small_classes(context) {
        let class = class?;
        for oracle in OracleKind::all() {
            let reference = Reference::new(&class, oracle.into());
            let queries = reference.queries();
            for (set, concept) in (0..queries.len()).powerset().cartesian_product(0..class.len()) {
                cases += 1;
                let [one, other] =
                    readings.map(|reading| reference.specifies(&set, concept, reading));
                if one != other {
                    differing.insert(oracle);
                    first.get_or_insert_with(|| {
                        let set = set.iter().map(|&query| class.query_name(queries[query])).join(", ");
                        let concept = class.name(concept);
                        case(&class, format!(
                            "{{{set}}} specifies {concept} by the formula, yet {concept} has an answer \
                             that leaves another concept"
                        ))
                    });
                }
            }
        }
    }
    let agreeing = OracleKind::all().filter(|oracle| !differing.contains(oracle)).join(", ");
    let range = format!("{}, and every set of queries to one oracle", small_range(context));
    Ok(Finding::new(range, cases)
        .refuted_by(first)
        .note(format!("The readings agree for {agreeing}.")))
}

/// Asking each oracle of a list about c itself specifies c, under both readings.
pub fn examples(context: &Context, lists: &[&str]) -> Result<Finding> {
    let (mut cases, mut wrong) = (0, None);
    for class in small_classes(context) {
        let class = class?;
        for list in lists {
            let reference =
                Reference::new(&class, list.parse::<Oracles>().map_err(Error::mismatch)?);
            for (concept, reading) in
                (0..class.len()).cartesian_product([Interpretation::Prose, Interpretation::Formula])
            {
                cases += 1;
                let is_own = |query| matches!(query, Query::Compare { hypothesis, .. } if hypothesis == concept);
                let own = reference.queries().into_iter().positions(is_own).collect_vec();
                if !reference.specifies(&own, concept, reading) {
                    wrong.get_or_insert_with(|| {
                        case(
                            &class,
                            format!("{list} of {} does not specify it", class.name(concept)),
                        )
                    });
                }
            }
        }
    }
    Ok(Finding::new(format!("{}, under both readings", small_range(context)), cases)
        .refuted_by(wrong))
}
