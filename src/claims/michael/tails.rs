//! Probabilities of failure, computed exactly: Theorems 2.3 and 4.1.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::small::{
    Checked, Labelled, Tally, conflicts, fits, for_eval, functions, pick, ratio, sample, show,
};
use crate::claims::{Context, Counterexample};
use crate::class::{Class, Family};
use crate::learn::bounds::{Guarantee, hoeffding_failure};
use crate::sensor::{Example, Process};

/// Rates and margins are multiples of one over this.
const GRID: usize = 10;

/// Theorem 2.3. `bound` is the probability of failure for a number of rows and a margin.
pub fn estimate(context: &Context, bound: fn(usize, f64) -> f64) -> Checked {
    let (most, mut tally) = (pick(context, [10, 100, 500]), Tally::default());
    tally.sweep(context, iproduct!(1..=most, 0..=GRID).collect_vec(), |tally, (rows, rate)| {
        let power = |base: usize, exponent: usize| BigUint::from(base).pow(exponent as u32);
        let mut ways = BigUint::from(1u8);
        let weight = |seen: usize| {
            let weight = &ways * power(rate, seen) * power(GRID - rate, rows - seen);
            ways = &ways * (rows - seen) / (seen + 1);
            weight
        };
        let weights = (0..=rows).map(weight).collect_vec();
        let chance = |event: &dyn Fn(usize) -> bool| {
            let sum: BigUint = (0..=rows).filter(|&seen| event(seen * GRID)).map(|seen| &weights[seen]).sum();
            BigRational::new_raw(sum.into(), power(GRID, rows).into()).to_f64().unwrap_or(1.0)
        };
        for margin in 1..=GRID {
            let [p, gamma] = [rate, margin].map(|number| number as f64 / GRID as f64);
            let bound = bound(rows, gamma);
            let case = |side, chance: f64| {
                Counterexample::new(format!(
                    "with conflict rate {p}, |O| = {rows} and γ = {gamma}, the sample's rate is over γ {side} with probability {chance:.3}, above the bound {bound:.3}"
                ))
            };
            let low = chance(&|seen| seen + margin * rows < rate * rows);
            tally.check(low <= bound, || case("too low", low));
            let off = chance(&|seen| seen.abs_diff(rate * rows) > margin * rows);
            tally.gap_if(off > bound, || case("off, to either side,", off));
        }
        Ok(())
    })?;
    Ok(tally
        .finding(format!("binomial tails for 1 to {most} rows, with rates and margins in tenths")))
}

/// Theorem 4.1. `size` is the number of rows for a guarantee, a class and a width.
pub fn occam(context: &Context, size: fn(Guarantee, Class, usize) -> f64) -> Checked {
    let (width, class) = (2, Class::of(Family::Conjunction));
    let sensors = ["none", "independent:1/3,1/2", "by-value:0,1/2", "focus:2"];
    let (functions, mut tally) = (functions(class, width)?, Tally::default());
    let percents = pick(context, [&[20][..], &[10, 20, 40], &[2, 5, 10, 20, 40]]);
    let settings = iproduct!(sensors, &functions, percents, percents).collect_vec();
    tally.sweep(context, settings, |tally, (sensor, (concept, _), &epsilon, &delta)| {
        let example = |point| (Example { point, label: concept >> point & 1 == 1 }, ratio(1, 4));
        let process = Process::of(&sensor.parse()?, width, None)?;
        let observations = process.observations(&[0, 1, 2, 3].map(example));
        let chance = |event: &dyn Fn(Labelled) -> bool| -> BigRational {
            observations.iter().filter(|(row, _)| event(**row)).map(|(_, weight)| weight).sum()
        };
        let is_bad = |(h, _): &&(u64, _)| chance(&|row| conflicts(*h, row)) > ratio(epsilon, 100);
        let bad = functions.iter().filter(is_bad).collect_vec();
        let [e, d] = [epsilon, delta].map(|percent| percent as f64 / 100.0);
        let rows = size(Guarantee::new(e, d, 0.0)?, class, width) as usize;

        // Inclusion and exclusion over the bad hypotheses, with equal terms gathered first.
        let mut terms = BTreeMap::<BigRational, BigInt>::new();
        for set in bad.iter().powerset().skip(1) {
            let survives = chance(&|row| set.iter().all(|(h, _)| !conflicts(*h, row)));
            *terms.entry(survives).or_default() += if set.len() % 2 == 1 { 1 } else { -1 };
        }
        let failure: BigRational = terms.into_iter().map(|(p, times)| p.pow(rows as i32) * times).sum();
        tally.check(failure <= ratio(delta, 100), || {
            Counterexample::new(format!(
                "under {sensor} with ε = {e}, a bad conjunction fits {rows} rows with probability {:.3} > δ = {d}",
                failure.to_f64().unwrap_or(1.0)
            ))
        });

        // The proof applies Theorem 2.3 to a formula that it has chosen for fitting the sample.
        for (table, formula) in bad {
            let fitting = observations.keys().copied().find(|&row| fits(*table, &[row]));
            let Some(row) = fitting.filter(|row| !observations[row].is_zero()) else { continue };
            let bound = hoeffding_failure(rows, e / 2.0);
            tally.gap_if(bound < 1.0, || {
                let description = format!(
                    "{} has conflict rate {} > ε = {e} under the sensor {sensor}, and fits {rows} copies of this row. Given that it is in the proof's set H′ it is bad with probability 1, where the proof allows {bound:.3}",
                    show(formula),
                    chance(&|row| conflicts(*table, row)),
                );
                for_eval(description, formula, &sample(width, &[row]))
            });
        }
        Ok(())
    })?;
    Ok(tally.finding(format!(
        "the exact probability that a bad hypothesis fits an Occam sample: all conjunctions of 2 attributes, 4 sensors, ε and δ of {} percent",
        percents.iter().join(", ")
    )))
}

#[cfg(test)]
mod tests {
    use super::super::small::verdict;
    use super::*;
    use crate::claims::Verdict::{Holds, Refuted};

    #[test]
    fn another_bound_changes_the_verdict() {
        assert_eq!(verdict(|c| estimate(c, |m, gamma| 2.0 * hoeffding_failure(m, gamma))), Holds);
        assert_eq!(verdict(|c| estimate(c, |m, gamma| hoeffding_failure(4 * m, gamma))), Refuted);
        assert_eq!(verdict(|c| occam(c, |guarantee, _, _| guarantee.occam(0.0))), Refuted);
    }
}
