//! Corollary 4.8 for conjunctions and disjunctions: the paper's learner, and the repaired one.

use super::samples::{LearnerUnderTest, Samples, compare, describe};
use super::small::{Checked, Labelled, Tally, fits, for_learn, pick, sample, show, table, tables};
use crate::claims::Context;
use crate::class::{Class, Family};
use crate::logic::{Formula, Lit, Sample, Truth};

/// What the paper's reductions amount to: keep each literal that no positive row shows to be false.
fn eliminate(sample: &Sample) -> Formula {
    let survives = |&lit: &Lit| {
        sample.labelled().all(|(_, row, label)| !label || row.value(lit) != Truth::Zero)
    };
    Formula::dnf([(0..2 * sample.width()).map(Lit::from_code).filter(survives)])
}

pub fn check(context: &Context, repaired: LearnerUnderTest) -> Checked {
    let (two, three, count) = pick(context, [(2, 1, 50), (18, 3, 20_000), (18, 4, 500_000)]);
    let range = [
        Samples::Labelled { width: 1, rows: 6 },
        Samples::Labelled { width: 2, rows: two },
        Samples::Labelled { width: 3, rows: three },
        Samples::Random { width: 4, count },
        Samples::Random { width: 5, count },
    ];
    let mut tally = Tally::default();
    for samples in range {
        for class in [Family::Conjunction, Family::Disjunction].map(Class::of) {
            let (width, tables) = (samples.width(), tables(class, samples.width())?);
            samples.sweep(context, &mut tally, |tally, rows: &[Labelled]| {
                let exists = compare(tally, context, repaired, (class, width, &tables), rows)?;
                if exists && class.family == Family::Conjunction {
                    let sample = sample(width, rows);
                    let output = eliminate(&sample);
                    let fails = !fits(table(&output, width), rows);
                    tally.marked += u64::from(fails);
                    tally.gap_if(fails, || {
                        let description = format!("a conjunction fits, but the paper's learner returns {}, which conflicts", show(&output));
                        for_learn(description, class, &sample).formula(output.clone())
                    });
                }
                Ok(())
            })?;
        }
    }
    let note = format!(
        "the paper's learner of conjunctions conflicts on {} samples that have a fit",
        tally.marked
    );
    Ok(tally
        .finding(format!("both repaired learners against enumeration on {}", describe(&range)))
        .note(note))
}

#[cfg(test)]
mod tests {
    use super::super::small::verdict;
    use super::*;

    #[test]
    fn the_papers_learner_is_no_repair() {
        let verdict = verdict(|c| check(c, |_, sample, _| Ok(Some(eliminate(sample)))));
        assert_eq!(verdict, crate::claims::Verdict::Refuted);
    }
}
