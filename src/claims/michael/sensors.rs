//! The kinds of masking process: §3.2 and Table 3.

use itertools::Itertools;
use num_rational::BigRational;
use num_traits::{One, Zero};

use super::small::{Checked, FUNCTIONS, Tally, for_eval, functions, pick, sample, show};
use crate::claims::{Context, Counterexample};
use crate::error::Result;
use crate::logic::{Cube, Truth, Var};
use crate::sensor::{Example, Outcome, Probability, Process, Sensor};

fn probabilities(texts: &[&str]) -> Result<Vec<Probability>> {
    Ok(texts.iter().map(|text| text.parse()).try_collect()?)
}

/// Type 1. The concealment of a class is the greatest of its members', so single functions decide it.
pub fn type_1(context: &Context, sensor: fn(Probability) -> Sensor) -> Checked {
    let (width, mut tally) = (pick(context, [2, 3, 4]), Tally::default());
    let functions = functions(FUNCTIONS, width)?;
    for p in probabilities(&["0", "1/7", "1/3", "1/2", "0.9", "1"])? {
        let process = Process::of(&sensor(p), width, None)?;
        tally.sweep(context, &functions, |tally, (table, formula)| {
            let concealment = process.concealment([*table]);
            tally.check(concealment == p.exact(), || {
                Counterexample::new(format!("with p = {p} the concealment is {concealment}"))
                    .formula(formula.clone())
            });
            Ok(())
        })?;
    }
    Ok(tally
        .finding(format!("six values of p, and each function of {width} attributes as a class")))
}

/// Type 3, with each probability from `grid`.
pub fn type_3(context: &Context, grid: &[&str]) -> Checked {
    let (widest, values, mut tally) =
        (pick(context, [2, 3, 3]), probabilities(grid)?, Tally::default());
    for width in 1..=widest {
        let functions = functions(FUNCTIONS, width)?;
        let settings = std::iter::repeat_n(values.clone(), width).multi_cartesian_product();
        let settings = settings.cartesian_product(values.clone()).collect_vec();
        tally.sweep(context, settings, |tally, (attributes, target)| {
            let sensor = Sensor::Each { attributes, target };
            let process = Process::of(&sensor, width, None)?;
            let outcomes = process.examples().flat_map(|example| process.outcomes(example));
            let rows = outcomes.map(|outcome| (outcome.cube, outcome.label)).sorted().dedup().collect_vec();
            for (table, formula) in &functions {
                let concealment = process.concealment([*table]);
                let predicts = rows.iter().any(|(cube, _)| cube.value(*table) != Truth::Star);
                let as_claimed = concealment == target.exact();
                tally.marked += u64::from(as_claimed != (predicts || target == Probability::ZERO));
                tally.check(as_claimed, || {
                    let description = format!(
                        "under {sensor} the class {{{}}} has concealment {concealment}, not {target}",
                        show(formula)
                    );
                    for_eval(description, formula, &sample(width, &rows))
                });
            }
            Ok(())
        })?;
    }
    let note = format!(
        "{} cases depart from the corrected claim: it is p_t iff p_t = 0 or the class can make a prediction",
        tally.marked
    );
    let range = format!(
        "each function of 1 to {widest} attributes as a class, each probability from {}",
        grid.join(", ")
    );
    Ok(tally.finding(range).note(note))
}

/// What a sensor class asks of the observations of an example, given the width and the concept.
type Restriction = fn(usize, u64, Example, &[Outcome]) -> bool;

/// Whether each cell is hidden, with the target last.
fn hidden(width: usize, outcome: &Outcome) -> Vec<bool> {
    let observation = outcome.cube.observation(width);
    observation.row().cells().chain([outcome.label]).map(|cell| cell == Truth::Star).collect()
}

/// The rows of Table 3 and the teacher of §6.1, each with the sensor that implements it.
pub const MODELS: [(&str, Restriction); 7] = [
    ("valiant:1/3", |_, concept, _, outcomes| {
        outcomes.iter().all(|o| o.label == Truth::from(o.cube.value(concept) == Truth::One))
    }),
    ("unspecified:1/3", |_, concept, _, outcomes| {
        outcomes.iter().all(|outcome| outcome.label == outcome.cube.value(concept))
    }),
    ("bernoulli:1/3", |width, _, _, outcomes| {
        (0..=width).all(|cell| {
            let hiding = outcomes.iter().filter(|outcome| hidden(width, outcome)[cell]);
            let p: BigRational = hiding.map(|outcome| &outcome.probability).sum();
            (&p + &p + p).is_one()
        })
    }),
    ("by-value:1/4,2/3", |_, _, _, outcomes| outcomes.iter().all(|o| o.label != Truth::Star)),
    ("focus:2", |width, _, _, outcomes| {
        outcomes.iter().all(|outcome| hidden(width, outcome).iter().filter(|&&is| !is).count() == 2)
    }),
    (
        "fixed:1",
        |width, _, _, outcomes| matches!(outcomes, [only] if hidden(width, only).iter().positions(|&is| is).eq([0])),
    ),
    ("relevant", |width, concept, example, outcomes| {
        outcomes.iter().all(|Outcome { cube, label, .. }| {
            let observation = cube.observation(width);
            let needed = |attribute: Var| {
                let mut wider = observation.clone();
                wider.set(attribute, Truth::Star);
                Cube::of(wider.row()).value(concept) != Truth::One
            };
            *label == example.label.into()
                && *label == cube.value(concept)
                && match example.label {
                    true => observation.row().shown().all(|lit| needed(lit.var())),
                    false => observation.row().masked.is_empty(),
                }
        })
    }),
];

pub fn table_3(context: &Context, models: &[(&str, Restriction)]) -> Checked {
    let (width, mut tally) = (pick(context, [2, 3, 3]), Tally::default());
    let concepts = functions(FUNCTIONS, width)?;
    for (name, restriction) in models {
        let sensor: Sensor = name.parse()?;
        let concepts = if sensor.needs_concept() { &concepts } else { &concepts[..1] };
        tally.sweep(context, concepts, |tally, (table, concept)| {
            let process = Process::of(&sensor, width, Some(concept))?;
            for example in process.examples() {
                let outcomes = process.outcomes(example);
                let total: BigRational = outcomes.iter().map(|outcome| &outcome.probability).sum();
                let masks = |o: &Outcome| {
                    o.cube.points() >> example.point & 1 == 1 && !o.probability.is_zero()
                };
                let valid = total.is_one() && outcomes.iter().all(masks);
                tally.check(valid && restriction(width, *table, example, outcomes), || {
                    Counterexample::new(format!(
                        "{name} leaves its class on {}",
                        example.row(width)
                    ))
                    .formula(concept.clone())
                });
            }
            Ok(())
        })?;
    }
    Ok(tally.finding(format!(
        "a sensor of each class, on every concept and example of {width} attributes"
    )))
}

#[cfg(test)]
mod tests {
    use super::super::small::verdict;
    use super::*;
    use crate::claims::Verdict::{Holds, Refuted};

    #[test]
    fn another_sensor_changes_the_verdict() {
        let by_label =
            |p| Sensor::TargetIf { attribute: Var::from_index(0), hide: [p, Probability::HALF] };
        assert_eq!(verdict(|c| type_1(c, by_label)), Refuted);
        assert_eq!(verdict(|c| type_3(c, &["0", "1/3"])), Holds);
        for (_, restriction) in MODELS {
            assert_eq!(verdict(|c| table_3(c, &[("bernoulli:1/2", restriction)])), Refuted);
        }
    }
}
