//! Reductions between tasks, and shallowness: Theorems 4.2 and 4.6, Corollary 4.7, and §4.4's examples.

use itertools::{Itertools, iproduct};

use super::small::{
    Checked, FUNCTIONS, Tally, conflicts, for_eval, functions, labelled, pick, rows, sample, show,
    table,
};
use crate::claims::{Context, Counterexample};
use crate::class::{Class, Family};
use crate::learn::reduction::{FillIn, ReductionError, Substitutions, TaskReduction};
use crate::logic::{Cube, Formula, Lit, Truth, Var};

/// Theorem 4.2, on a reduction to two tasks: each learns the concept for one value of x1.
///
/// Each task is asked for a conflict rate of ε over `divisor`.
pub fn union_bound(context: &Context, divisor: usize) -> Checked {
    let (width, mut tally) = (pick(context, [2, 3, 3]), Tally::default());
    let (rows, all) = (rows(width, &Truth::ALL), (1u64 << (1 << width)) - 1);
    let x1 = table(&Formula::dnf([[Var::from_index(0).positive()]]), width);
    // A row that hides x1 goes to the second task with x1 shown as 1. The other task gets no label.
    let image = |&(cube, label): &(Cube, Truth)| {
        let side = cube.value(x1) != Truth::Zero;
        let mut observation = cube.observation(width);
        observation.set(Var::from_index(0), side.into());
        [false, true].map(|task| {
            (Cube::of(observation.row()), if task == side { label } else { Truth::Star })
        })
    };
    let images = rows.iter().map(image).collect_vec();
    tally.sweep(context, 0..=all, |tally, first| {
        for second in 0..=all {
            let case = |fault| {
                Counterexample::new(format!("for the truth tables {first} and {second}, {fault}"))
            };
            let (combined, mut counts) = (first & !x1 | second & x1, [0; 3]);
            for (&row, images) in rows.iter().zip(&images) {
                let seen = [
                    conflicts(combined, row),
                    conflicts(first, images[0]),
                    conflicts(second, images[1]),
                ];
                tally.check(!seen[0] || seen[1] || seen[2], || {
                    case("a conflict shows in neither task")
                });
                counts.iter_mut().zip(seen).for_each(|(count, seen)| *count += usize::from(seen));
            }
            // On uniform rows, the least ε that both tasks meet is `divisor` times the worse rate.
            tally.require(counts[0] <= divisor * counts[1].max(counts[2]), || {
                case("the conflict rate is above ε")
            });
        }
        Ok(())
    })?;
    Ok(tally.finding(format!(
        "a reduction to two tasks, with all pairs of hypotheses and all rows of {width} attributes"
    )))
}

/// Theorem 4.6, with one part on x1 and x2, and one on the two attributes after the first `offset`.
pub fn locality(context: &Context, offset: usize) -> Checked {
    let (width, mut tally) = (offset + 2, Tally::default());
    let small = functions(FUNCTIONS, 2)?;
    let shifted = |table: u64| {
        let term = |point: usize| {
            [0, 1].map(|bit| Var::from_index(offset + bit).lit(point >> bit & 1 == 1))
        };
        Formula::dnf((0..4).filter(|point| table >> point & 1 == 1).map(term))
    };
    let rows = rows(width, &[Truth::One]);
    let whole = sample(width, &rows);
    tally.sweep(
        context,
        iproduct!(&small, &small).collect_vec(),
        |tally, ((_, first), (second, _))| {
            let substitutions = Substitutions::new(vec![first.clone(), shifted(*second)]);
            let images = labelled(&substitutions.instances(&whole)?[0]);
            let parts = substitutions.parts().iter().map(|part| table(part, width)).collect_vec();
            for (outer, abstracted) in &small {
                let value = |point: u64| {
                    outer >> ((parts[0] >> point & 1) + 2 * (parts[1] >> point & 1)) & 1
                };
                let composed: u64 = (0..1 << width).map(|point| value(point) << point).sum();
                let case = |fault: &str| {
                    let parts = substitutions.parts().iter().map(show).join(" and ");
                    Counterexample::new(format!("over the parts {parts}, {fault}"))
                        .formula(abstracted.clone())
                };
                for (&row, image) in rows.iter().zip(&images) {
                    tally.check(row.0.value(composed) == image.0.value(*outer), || {
                        case("the abstraction has another value").rows(&sample(width, &[row]))
                    });
                }
                let restored = substitutions.hypothesis(std::slice::from_ref(abstracted));
                tally.require(restored.is_ok_and(|h| table(&h, width) == composed), || {
                    case("the hypothesis mapping fails")
                });
            }
            Ok(())
        },
    )?;
    Ok(tally.finding(
        "every function of two parts, each any function of two attributes, on all observations",
    ))
}

/// Corollary 4.7: literals for attributes, then filling in. If `restricted`, only for the monotone
/// hypotheses whose parts share no attribute.
pub fn composed(context: &Context, restricted: bool) -> Checked {
    let mut tally = Tally::default();
    let classes = [(1, Family::Function), (2, Family::Function), (3, Family::Dnf(2))];
    for &(width, family) in &classes[..pick(context, [2, 3, 3])] {
        let (reduction, rows) =
            (Substitutions::literals(width).then(FillIn), rows(width, &Truth::ALL));
        let images = labelled(&reduction.instances(&sample(width, &rows))?[0]);
        tally.sweep(
            context,
            functions(Class::monotone(family), 2 * width)?,
            |tally, (doubled, formula)| {
                let hypothesis = match reduction.hypothesis(std::slice::from_ref(&formula)) {
                    Err(ReductionError::SharedAttribute(_)) if restricted => {
                        tally.marked += 1;
                        return Ok(());
                    }
                    Err(ReductionError::SharedAttribute(_)) => {
                        let Formula::Dnf { terms } = &formula else { return Ok(()) };
                        Formula::Dnf { terms: terms.map(|lit| Lit::from_code(lit.var().index())) }
                    }
                    hypothesis => hypothesis?,
                };
                let function = table(&hypothesis, width);
                for (&row, &image) in rows.iter().zip(&images) {
                    tally.check(conflicts(function, row) == conflicts(doubled, image), || {
                        for_eval(
                            "the row and its image disagree on a conflict",
                            &hypothesis,
                            &sample(width, &[row]),
                        )
                    });
                }
                Ok(())
            },
        )?;
    }
    let note = format!(
        "{} monotone hypotheses use both literals of an attribute, and are outside H′",
        tally.marked
    );
    let wider = pick(context, ["", ", and monotone 2-DNFs for 3", ", and monotone 2-DNFs for 3"]);
    Ok(tally
        .finding(format!(
            "all rows, with all monotone functions of the literals of 1 and 2 attributes{wider}"
        ))
        .note(note))
}

/// §4.4's examples. If `restricted`, the abstract class keeps only formulas whose parts share no attribute.
pub fn shallow(restricted: bool) -> Checked {
    let mut tally = Tally::default();
    for width in 1..=2 {
        let literals = Substitutions::literals(width);
        let terms =
            functions(Class::of(Family::Conjunction), width)?.into_iter().map(|(_, term)| term);
        let terms = Substitutions::new(terms.filter(|term| term.size() > 0).collect());
        let examples = [
            (Family::Conjunction, literals, Family::Conjunction),
            (Family::ReadOnceDnf(width), terms, Family::Disjunction),
        ];
        for (family, substitutions, outer) in examples {
            let outer = Class::monotone(outer);
            let mut in_a_basis = Vec::new();
            for (_, formula) in
                functions(Class::of(family), width)?.iter().filter(|(_, f)| f.size() > 0)
            {
                let basis =
                    substitutions.basis(formula)?.into_iter().filter(|way| outer.contains(way));
                in_a_basis
                    .extend(basis.map(|way| way.literals().into_iter().sorted().collect_vec()));
            }
            // `x1 | !x1` and the like are no read-once formulas, and `x1 & !x1` has an empty basis.
            for names in Var::all(substitutions.parts().len()).map(Var::positive).powerset().skip(1)
            {
                let parts = || names.iter().map(|name| &substitutions.parts()[name.var().index()]);
                if restricted && !parts().flat_map(Formula::literals).map(Lit::var).all_unique() {
                    continue;
                }
                tally.check(in_a_basis.contains(&names), || {
                    Counterexample::new(format!(
                        "the {outer} of the parts {} is in the basis of no {}, so Definition 4.4 excludes it",
                        parts().map(show).join(" and "),
                        Class::of(family),
                    ))
                });
            }
        }
    }
    Ok(tally.finding("the bases of all conjunctions and read-once DNFs of 1 and 2 attributes"))
}

#[cfg(test)]
mod tests {
    use super::super::small::verdict;
    use super::*;
    use crate::claims::Verdict::{Holds, Refuted};

    #[test]
    fn shared_attributes_decide_the_verdicts() {
        assert_eq!(verdict(|c| locality(c, 1)), Refuted);
        assert_eq!(verdict(|c| composed(c, false)), Refuted);
        assert_eq!(verdict(|_| shallow(true)), Holds);
    }

    #[test]
    fn each_task_needs_its_share_of_epsilon() {
        assert_eq!(verdict(|c| union_bound(c, 1)), Refuted);
    }
}
