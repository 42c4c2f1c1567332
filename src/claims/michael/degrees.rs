//! Consistency, accuracy and concealment: Theorems 2.1 and 2.2, and §3.1.

use itertools::Itertools;
use num_rational::BigRational;
use num_traits::{One, Zero};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::small::{Checked, Tally, cubes, pick, ratio};
use crate::claims::{Context, Counterexample};
use crate::error::Result;
use crate::logic::{Cube, Truth, seeded};
use crate::sensor::{Example, Mask, Probability, Process, Rates, Sensor, Table};

/// The process that shows each example as `shown` says, with the probabilities in those proportions.
fn process(
    width: usize,
    mut shown: impl FnMut(Example) -> Vec<(Cube, Truth, u64)>,
) -> Result<Process> {
    let mut masks = Vec::new();
    for example in Example::all(width) {
        let whole = format!("{}|{}", example.row(width), u8::from(example.label));
        let outcomes = shown(example);
        let total = outcomes.iter().map(|outcome| outcome.2).sum();
        for (cube, label, share) in outcomes {
            let probability = Probability::new(share, total).expect("a share of a total");
            masks.push(Mask::new(
                &whole,
                &format!("{}|{label}", cube.observation(width)),
                probability,
            )?);
        }
    }
    Ok(Process::of(&Sensor::Table(Table::new(masks)?), width, None)?)
}

/// Theorem 2.1. `hidden` gives the examples whose label is masked, from the two functions.
pub fn indistinguishable(context: &Context, hidden: fn(u64, u64) -> u64) -> Checked {
    let width = pick(context, [2, 2, 3]);
    let (points, all) = (1 << width, (1u64 << (1 << width)) - 1);
    let pairs = (0..=all).cartesian_product(0..=all).filter(|(a, b)| ![0, all].contains(&(a ^ b)));
    let mut tally = Tally::default();
    tally.sweep(context, pairs.collect_vec(), |tally, (first, second)| {
        let at = |set: u64, point: u64| set >> point & 1 == 1;
        let process = process(width, |example| {
            let label = (!at(hidden(first, second), example.point)).then_some(example.label);
            vec![(Cube::of(example.row(width)), label.into(), 1)]
        })?;
        let (differ, count) = (first ^ second, (first ^ second).count_ones() as usize);
        for epsilon in [ratio(0, 1), ratio(1, 4), ratio(1, 3), ratio(1, 2), ratio(1, 1)] {
            let weight = |point| match at(differ, point) {
                true => &epsilon * ratio(1, count),
                false => (BigRational::one() - &epsilon) * ratio(1, points - count),
            };
            let [one, two] = [first, second].map(|concept| {
                let example = |point| Example { point, label: at(concept, point) };
                (0..points as u64).map(|point| (example(point), weight(point))).collect_vec()
            });
            let errors = [(first, &one), (second, &one), (first, &two), (second, &two)]
                .map(|(function, distribution)| process.rates(function, distribution).error);
            let apart = errors == [ratio(0, 1), epsilon.clone(), epsilon.clone(), ratio(0, 1)];
            tally.check(apart && process.observations(&one) == process.observations(&two), || {
                Counterexample::new(format!("the construction fails for the truth tables {first} and {second} at ε = {epsilon}"))
            });
        }
        Ok(())
    })?;
    Ok(tally.finding(format!(
        "all pairs of functions of {width} attributes, with ε of 0, 1/4, 1/3, 1/2 and 1"
    )))
}

/// A random masking process, class and distribution.
struct Setting {
    process: Process,
    class: Vec<u64>,
    distribution: Vec<(Example, BigRational)>,
}

impl Setting {
    fn draw(seed: u64, index: u64) -> Result<Self> {
        let mut rng = seeded(seed, index);
        let width = rng.random_range(1..=3);
        // Some processes hide every attribute, so that some classes can never err.
        let blind = rng.random_ratio(1, 10);
        let cubes = cubes(width);
        let process = process(width, |example| {
            let masks = |cube: &&Cube| cube.points() >> example.point & 1 == 1;
            let masks = cubes.iter().filter(masks).copied().collect_vec();
            let outcome = |_| {
                let cube = if blind { masks.last() } else { masks.choose(&mut rng) };
                let cube = *cube.expect("an example masks itself");
                [
                    (cube, example.label.into(), rng.random_range(1..9)),
                    (cube, Truth::Star, rng.random_range(0..4)),
                ]
            };
            (0..2).flat_map(outcome).collect()
        })?;
        let class =
            (0..rng.random_range(1..=4)).map(|_| rng.random_range(0..1 << (1 << width))).collect();
        let shares = Example::all(width).map(|_| rng.random_range(1..9)).collect_vec();
        let weights = shares.iter().map(|&share| ratio(share, shares.iter().sum()));
        Ok(Self { process, class, distribution: Example::all(width).zip(weights).collect() })
    }
}

/// Visits random settings. `visit` gets a description of the case, to which it adds what is wrong.
fn each_setting(
    context: &Context,
    visit: impl Fn(&mut Tally, &Setting, &dyn Fn(String) -> Counterexample) + Sync,
) -> Result<(Tally, String)> {
    let (count, mut tally) = (pick(context, [100, 1_000, 50_000]), Tally::default());
    tally.sweep(context, 0..count, |tally, index: u64| {
        let case = |fault| Counterexample::new(format!("in setting {index} of this seed, {fault}"));
        visit(tally, &Setting::draw(context.seed, index)?, &case);
        Ok(())
    })?;
    Ok((
        tally,
        format!("{count} random rational masks, classes and distributions over 1 to 3 attributes"),
    ))
}

/// The paper's η for a process and a class.
pub type Eta = fn(&Process, &[u64]) -> BigRational;

pub fn eta(process: &Process, class: &[u64]) -> BigRational {
    BigRational::one() - process.concealment(class.iter().copied())
}

/// Theorem 2.2(i).
pub fn bound(context: &Context, eta: Eta) -> Checked {
    let (tally, range) = each_setting(context, |tally, setting, case| {
        let eta = eta(&setting.process, &setting.class);
        for &function in &setting.class {
            let Rates { conflict, error, .. } =
                setting.process.rates(function, &setting.distribution);
            tally.check(conflict >= &eta * &error, || {
                case(format!(
                    "the conflict rate is {conflict}, the error rate {error} and η = {eta}"
                ))
            });
        }
    })?;
    Ok(tally.finding(range))
}

/// Theorem 2.2(ii), in the form that does not hold trivially.
pub fn tight(context: &Context, eta: Eta) -> Checked {
    let (tally, range) = each_setting(context, |tally, Setting { process, class, .. }, case| {
        let eta = eta(process, class);
        let pairs = class.iter().cartesian_product(process.examples());
        let rates =
            pairs.map(|(&function, example)| process.rates(function, &[(example, ratio(1, 1))]));
        let erring = rates.filter(|rates| !rates.error.is_zero()).collect_vec();
        tally.marked += u64::from(erring.is_empty());
        let attained = erring.iter().any(|rates| rates.conflict == &eta * &rates.error);
        tally.check(attained || erring.is_empty() && eta.is_one(), || {
            case(format!("no point mass with an error attains η = {eta}"))
        });
    })?;
    let note =
        format!("in {} settings no function can err, and footnote 1 gives η = 1", tally.marked);
    Ok(tally.finding(range).note(note))
}

/// §3.1. `rescale` gives ε′ from the rates.
pub fn completeness(context: &Context, rescale: fn(&Rates) -> BigRational) -> Checked {
    let (tally, range) =
        each_setting(context, |tally, Setting { process, class, distribution }, case| {
            for &function in class {
                // The other definition: the share of errors among the predictions that are made.
                let [mut right, mut wrong] = [ratio(0, 1), ratio(0, 1)];
                for (example, weight) in distribution {
                    for outcome in process.outcomes(*example) {
                        let Some(value) = outcome.cube.value(function).known() else { continue };
                        *(if value == example.label { &mut right } else { &mut wrong }) +=
                            weight * &outcome.probability;
                    }
                }
                if right.is_zero() && wrong.is_zero() {
                    tally.marked += 1;
                    continue;
                }
                let (direct, derived) =
                    (&wrong / (&wrong + right), rescale(&process.rates(function, distribution)));
                tally
                    .check(direct == derived, || case(format!("ε′ is {direct} and not {derived}")));
            }
        })?;
    let note =
        format!("{} functions never predict, so that ω = 1 and ε′ is undefined", tally.marked);
    Ok(tally.finding(range).note(note))
}

#[cfg(test)]
mod tests {
    use super::super::small::verdict;
    use super::*;
    use crate::claims::Verdict::Refuted;

    #[test]
    fn a_broken_construction_is_refuted() {
        assert_eq!(verdict(|c| indistinguishable(c, |a, b| a & !b)), Refuted);
        assert_eq!(verdict(|c| bound(c, |p, class| eta(p, class) * ratio(3, 2))), Refuted);
        assert_eq!(verdict(|c| tight(c, |p, class| eta(p, class) * ratio(99, 100))), Refuted);
        assert_eq!(verdict(|c| completeness(c, |rates| rates.error.clone())), Refuted);
    }
}
