//! Theorem 6.1: the paper's learner and sample size, and their repairs.

use itertools::{Itertools, iproduct};
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

use super::small::{
    Checked, Labelled, Tally, conflicts, cubes, fits, for_eval, for_learn, functions, pick, ratio,
    sample, table, tables,
};
use crate::claims::{Context, Finding};
use crate::class::{Class, Family};
use crate::error::Result;
use crate::learn::bounds::Guarantee;
use crate::learn::relevant;
use crate::logic::{Formula, Sample, Truth};
use crate::sat::Oracle;

/// A learner of DNFs with at most k terms.
pub type Proper = fn(usize, &Sample, &Oracle<'_>) -> Result<Option<Formula>>;
/// The rows that the paper's learner needs for k terms.
pub type Size = fn(usize, Guarantee) -> f64;

/// Everything that the teacher can show of a concept.
struct Lessons {
    width: usize,
    k: usize,
    concept: Formula,
    /// The prime implicants.
    positives: Vec<Labelled>,
    negatives: Vec<Labelled>,
}

impl Lessons {
    fn all(width: usize, k: usize) -> Result<Vec<Self>> {
        let cubes = cubes(width);
        let lessons = |(table, concept)| {
            let with = |value| {
                cubes
                    .iter()
                    .filter(move |cube| cube.value(table) == value)
                    .map(move |&cube| (cube, value))
            };
            let implicants = with(Truth::One).collect_vec();
            let is_prime = |row: &&Labelled| {
                implicants
                    .iter()
                    .all(|other| other == *row || row.0.points() & !other.0.points() != 0)
            };
            let negatives =
                with(Truth::Zero).filter(|(cube, _)| cube.points().is_power_of_two()).collect();
            Self {
                width,
                k,
                concept,
                positives: implicants.iter().filter(is_prime).copied().collect(),
                negatives,
            }
        };
        Ok(functions(Class::of(Family::TermDnf(k)), width)?.into_iter().map(lessons).collect())
    }

    /// The probability that the paper's learner, on `rows` rows, has a conflict rate above `epsilon`,
    /// when each prime implicant is shown with probability `each` and negative rows take the rest.
    fn failure(&self, each: &BigRational, rows: usize, epsilon: &BigRational) -> BigRational {
        let count = self.positives.len();
        let within = |allowed: usize| {
            (BigRational::one() - each * ratio(count - allowed, 1)).pow(rows as i32)
        };
        // By repeated differences, entry s is the probability of seeing exactly s given implicants.
        let mut exactly = (0..=count).map(within).collect_vec();
        for size in (1..=count).flat_map(|round| (round..=count).rev()) {
            exactly[size] = &exactly[size] - &exactly[size - 1];
        }
        let mut failing = vec![0; count + 1];
        for seen in self.positives.iter().copied().powerset() {
            let output = table(&relevant::paper(&sample(self.width, &seen)), self.width);
            let missed = self.positives.iter().filter(|&&row| conflicts(output, row)).count();
            failing[seen.len()] += usize::from(each * ratio(missed, 1) > *epsilon);
        }
        exactly.into_iter().zip(failing).map(|(chance, sets)| chance * ratio(sets, 1)).sum()
    }
}

pub fn check(context: &Context, proper: Proper, size: Size) -> Checked {
    let (widest, most) = pick(context, [(3, 2), (4, 3), (4, 4)]);
    let [mut terms, mut functions, mut sizes] = <[Tally; 3]>::default();
    for (width, k) in iproduct!(1..=widest, 1..=most) {
        let all = Lessons::all(width, k)?;
        terms.sweep(context, &all, |tally, lessons| learners(tally, context, lessons, proper))?;
        let class = Class::of(Family::TermDnf(k));
        let members = tables(class, width)?.into_iter().sorted().collect_vec();
        functions.sweep(context, &all, |tally, lessons| {
            for seen in lessons.positives.iter().copied().powerset() {
                let union = seen.iter().fold(0, |union, (cube, _)| union | cube.points());
                tally.cases += 1;
                tally.gap_if(members.binary_search(&union).is_err(), || {
                    let description = format!("the paper's output on these rows of the concept equals no {k}-term DNF, so simplifying it is no repair");
                    for_eval(description, &lessons.concept, &sample(width, &seen))
                });
            }
            Ok(())
        })?;
        if width <= 3 {
            sizes.sweep(context, &all, |tally, lessons| sample_sizes(tally, lessons, size))?;
        }
    }
    let range = format!(
        "every DNF of up to {most} terms over 1 to {widest} attributes, with each set of its prime implicants; exact failure probabilities up to 3 attributes"
    );
    let mut finding = Finding::new(range, 0)
        .note(format!("the repaired learner ran on {} samples", terms.marked));
    for tally in [terms, sizes, functions] {
        let part = tally.finding("");
        finding.cases += part.cases;
        finding = finding.refuted_by(part.refutations).gap_shown_by(part.gaps);
    }
    Ok(finding)
}

fn learners(tally: &mut Tally, context: &Context, lessons: &Lessons, proper: Proper) -> Result<()> {
    let Lessons { width, k, concept, positives, negatives } = lessons;
    let class = Class::of(Family::TermDnf(*k));
    tally.check(positives.len() < 1 << k, || {
        for_eval(
            "the concept has over 2ᵏ − 1 prime implicants",
            concept,
            &sample(*width, positives),
        )
    });
    for seen in positives.iter().copied().powerset() {
        let shown = sample(*width, &seen);
        tally.cases += 1;
        tally.gap_if(!class.contains(&relevant::paper(&shown)), || {
            let description = format!("the teacher may show these rows of this {k}-term concept, and the paper's learner then returns {} terms", seen.len());
            for_eval(description, concept, &shown)
        });
        // With at most k positive rows there is no split to look for, so wide ranges skip most of those.
        if seen.len() > *k || seen.len() == positives.len() || *width <= 3 {
            let rows = [&seen[..], negatives].concat();
            let sample = sample(*width, &rows);
            let answer = proper(*k, &sample, &Oracle::embedded(context.deadline))?;
            tally.marked += 1;
            tally.check(
                answer.is_some_and(|h| class.contains(&h) && fits(table(&h, *width), &rows)),
                || for_learn("the repaired learner fails", class, &sample),
            );
        }
    }
    Ok(())
}

fn sample_sizes(tally: &mut Tally, lessons: &Lessons, size: Size) -> Result<()> {
    for (epsilon, delta, thousandths) in [(10, 10, 101), (40, 70, 500), (20, 5, 125)] {
        let each = ratio(thousandths, 1000);
        if lessons.negatives.is_empty() || thousandths * lessons.positives.len() > 1000 {
            continue;
        }
        let [e, d] = [epsilon, delta].map(|percent| percent as f64 / 100.0);
        let [printed, repaired] =
            [relevant::paper_sample_size(e, d)?, size(lessons.k, Guarantee::new(e, d, 0.0)?)]
                .map(|rows| (rows, lessons.failure(&each, rows as usize, &ratio(epsilon, 100))));
        let case = || {
            let [printed, repaired] = [&printed, &repaired].map(|(rows, failure)| {
                format!("{rows} rows fail with probability {:.4}", failure.to_f64().unwrap_or(1.0))
            });
            let description = format!(
                "each of these rows has probability {}, and ε = {e}, δ = {d}: the paper's {printed}, and the corrected {repaired}",
                thousandths as f64 / 1000.0
            );
            for_eval(description, &lessons.concept, &sample(lessons.width, &lessons.positives))
        };
        tally.check(repaired.1 <= ratio(delta, 100), case);
        tally.gap_if(printed.1 > ratio(delta, 100), case);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::small::verdict;
    use super::*;
    use crate::claims::Verdict::Refuted;

    #[test]
    fn the_papers_learner_and_size_are_no_repairs() {
        let paper: Proper = |_, sample, _| Ok(Some(relevant::paper(sample)));
        assert_eq!(verdict(|c| check(c, paper, relevant::improper_sample_size)), Refuted);
        assert_eq!(
            verdict(|c| check(c, relevant::proper, |_, guarantee| guarantee.occam(0.0))),
            Refuted
        );
    }

    #[test]
    fn two_rare_terms_fail_as_the_closed_form_says() {
        let all = Lessons::all(2, 2).unwrap();
        let equality = all.iter().find(|lessons| table(&lessons.concept, 2) == 0b1001).unwrap();
        let expected = ratio(2, 1) * ratio(899, 1000).pow(24) - ratio(798, 1000).pow(24);
        assert_eq!(equality.failure(&ratio(101, 1000), 24, &ratio(1, 10)), expected);
    }
}
