//! Monotone classes: §4's example, Theorem 4.3, and Corollaries 4.4 and 4.5.

use itertools::Itertools;

use super::samples::{LearnerUnderTest, Samples, compare, describe};
use super::small::{
    Checked, Labelled, Tally, conflicts, fits, for_eval, for_learn, functions, labelled, pick,
    rows, sample, tables,
};
use crate::claims::{Context, Counterexample};
use crate::class::{Class, Family};
use crate::error::Result;
use crate::learn::reduction::{FillIn, TaskReduction};
use crate::logic::{Cube, Sample, Truth, Var};
use crate::sensor::Example;

const MONOTONE: Class = Class::monotone(Family::Function);

/// An instance mapping, row for row.
pub type Fill = fn(&Sample) -> Result<Vec<Labelled>>;

/// The library's mapping, which keeps a masked label.
pub fn fill_in(sample: &Sample) -> Result<Vec<Labelled>> {
    Ok(labelled(&FillIn.instances(sample)?[0]))
}

/// The paper's mapping, which sends a row with a masked label to `0…0|0`.
pub fn paper_fill(sample: &Sample) -> Result<Vec<Labelled>> {
    let zero = (Cube::of(Example { point: 0, label: false }.row(sample.width())), Truth::Zero);
    Ok(fill_in(sample)?
        .into_iter()
        .map(|row| if row.1 == Truth::Star { zero } else { row })
        .collect())
}

fn range(context: &Context) -> [Samples; 3] {
    let ([two, three], count) = pick(context, [([2, 1], 30), ([4, 2], 2_000), ([5, 3], 100_000)]);
    [
        Samples::Any { width: 2, rows: two },
        Samples::Any { width: 3, rows: three },
        Samples::Random { width: 4, count },
    ]
}

/// §4's example. `defaults` stand in for a masked attribute and a masked label.
pub fn elimination(context: &Context, defaults: [bool; 2]) -> Checked {
    let eliminate = |sample: &Sample, [cell, label]: [Option<bool>; 2]| {
        let positives = sample.iter().filter(|(_, shown)| shown.known().or(label) == Some(true));
        let survives =
            |x: &Var| positives.clone().all(|(row, _)| row.get(*x).known().or(cell) != Some(false));
        Var::all(sample.width()).filter(survives).collect_vec()
    };
    let (range, mut tally) = (range(context), Tally::default());
    for samples in range {
        samples.sweep(context, &mut tally, |tally, rows| {
            let sample = sample(samples.width(), rows);
            tally.check(
                eliminate(&sample, [None; 2]) == eliminate(&sample, defaults.map(Some)),
                || Counterexample::new("the default values change the conjunction").rows(&sample),
            );
            Ok(())
        })?;
    }
    Ok(tally.finding(describe(&range)))
}

/// Theorem 4.3.
pub fn self_reduction(context: &Context, fill: Fill) -> Checked {
    let (widest, mut tally) = (pick(context, [3, 5, 5]), Tally::default());
    for width in 1..=widest {
        let rows = rows(width, &Truth::ALL);
        let images = fill(&sample(width, &rows))?;
        tally.sweep(context, functions(MONOTONE, width)?, |tally, (table, formula)| {
            let tautology = table & 1 == 1;
            for (&row, &image) in rows.iter().zip(&images) {
                let total = image.0.points().is_power_of_two() && image.1 != Truth::Star;
                let (before, after) = (conflicts(table, row), conflicts(table, image));
                let excluded = tautology && row.1 == Truth::Star && after;
                tally.marked += u64::from(excluded);
                tally.check(total && (before == after || excluded), || {
                    for_eval(
                        "filling in the first row to the second is unsound",
                        &formula,
                        &sample(width, &[row, image]),
                    )
                });
            }
            Ok(())
        })?;
    }
    let note = format!(
        "in {} cases the constant 1 fits a row and not its image, so the theorem must exclude it",
        tally.marked
    );
    Ok(tally
        .finding(format!("all monotone functions and all rows of 1 to {widest} attributes"))
        .note(note))
}

/// Corollary 4.4, around a PAC learner that knows only complete rows. With `guard` the answer is the
/// constant 1 when no negative row is seen.
pub fn lifted(context: &Context, guard: bool) -> Checked {
    let (range, mut tally) = (range(context), Tally::default());
    for samples in range {
        let (width, tables) = (samples.width(), tables(MONOTONE, samples.width())?);
        samples.sweep(context, &mut tally, |tally, rows| {
            let sample = sample(width, rows);
            let image = paper_fill(&sample)?;
            let answer = if guard && !sample.labels().contains(&Truth::Zero) {
                Some(u64::MAX)
            } else {
                tables.iter().copied().find(|&table| fits(table, &image))
            };
            let exists = tables.iter().any(|&table| fits(table, rows));
            tally.check(answer.map_or(!exists, |table| fits(table, rows)), || {
                for_learn("the lifted learner misses a function that fits", MONOTONE, &sample)
            });
            Ok(())
        })?;
    }
    Ok(tally.finding(format!("all monotone functions, on {}", describe(&range))))
}

/// Corollary 4.5.
pub fn classes(context: &Context, learner: LearnerUnderTest) -> Checked {
    use Family::{Cnf, Conjunction, Disjunction, Dnf, Threshold};
    let (range, mut tally) = (range(context), Tally::default());
    for (samples, family) in
        range.into_iter().cartesian_product([Conjunction, Disjunction, Cnf(2), Dnf(2), Threshold])
    {
        let (class, width) = (Class::monotone(family), samples.width());
        let tables = tables(class, width)?;
        samples.sweep(context, &mut tally, |tally, rows| {
            let exists = compare(tally, context, learner, (class, width, &tables), rows)?;
            let sample = sample(width, rows);
            let image = fill_in(&sample)?;
            tally.require(tables.iter().any(|&table| fits(table, &image)) == exists, || {
                for_learn("filling in changes whether a hypothesis fits", class, &sample)
            });
            Ok(())
        })?;
    }
    Ok(tally.finding(format!(
        "the five learners, with k = 2, against enumeration on {}",
        describe(&range)
    )))
}

#[cfg(test)]
mod tests {
    use super::super::small::{learned, verdict};
    use super::*;
    use crate::claims::Verdict::Refuted;

    /// Every masked cell becomes 0.
    fn zeroed(sample: &Sample) -> Sample {
        sample
            .iter()
            .map(|(row, label)| format!("{row}|{label} ").replace('*', "0"))
            .join("")
            .parse()
            .unwrap()
    }

    #[test]
    fn other_defaults_are_refuted() {
        assert_eq!(verdict(|c| elimination(c, [false, false])), Refuted);
        assert_eq!(verdict(|c| elimination(c, [true, true])), Refuted);
        assert_eq!(verdict(|c| self_reduction(c, |sample| Ok(labelled(&zeroed(sample))))), Refuted);
        assert_eq!(verdict(|c| lifted(c, false)), Refuted);
        assert_eq!(
            verdict(|c| classes(c, |class, s, deadline| learned(class, &zeroed(s), deadline))),
            Refuted
        );
    }
}
