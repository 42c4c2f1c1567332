//! Ranges of small samples, and learners checked against enumeration on them.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::small::{Labelled, Tally, fits, for_learn, rows, sample, table};
use crate::claims::Context;
use crate::class::Class;
use crate::error::Result;
use crate::logic::{Formula, Sample, Truth, seeded};
use crate::run::Deadline;

/// A proper learner.
pub type LearnerUnderTest = fn(Class, &Sample, Deadline) -> Result<Option<Formula>>;

/// Samples of one width.
#[derive(Clone, Copy)]
pub enum Samples {
    /// Every set of at most `rows` rows with a shown label.
    Labelled { width: usize, rows: usize },
    /// The same with masked labels too.
    Any { width: usize, rows: usize },
    /// `count` random samples of 2 to 12 rows.
    Random { width: usize, count: u64 },
}

impl Samples {
    pub fn width(self) -> usize {
        let (Self::Labelled { width, .. } | Self::Any { width, .. } | Self::Random { width, .. }) =
            self;
        width
    }

    pub fn sweep(
        self,
        context: &Context,
        tally: &mut Tally,
        visit: impl Fn(&mut Tally, &[Labelled]) -> Result<()> + Sync,
    ) -> Result<()> {
        let labels =
            if matches!(self, Self::Labelled { .. }) { &Truth::ALL[..2] } else { &Truth::ALL };
        let all = rows(self.width(), labels);
        match self {
            Self::Labelled { rows, .. } | Self::Any { rows, .. } => {
                let sets = (0..=rows).flat_map(|count| all.iter().copied().combinations(count));
                // Batches keep the memory small however many sets there are.
                sets.chunks(1 << 14).into_iter().try_for_each(|batch| {
                    tally.sweep(context, batch.collect_vec(), |tally, rows| visit(tally, &rows))
                })
            }
            Self::Random { count, .. } => tally.sweep(context, 0..count, |tally, index| {
                let mut rng = seeded(context.seed, index);
                let length = rng.random_range(2..=12);
                visit(tally, &all.sample(&mut rng, length).copied().collect_vec())
            }),
        }
    }
}

/// The range in words.
pub fn describe(range: &[Samples]) -> String {
    let part = |samples: &Samples| match *samples {
        Samples::Labelled { width, rows } if rows >= 2 * 3usize.pow(width as u32) => {
            format!("all {} samples at n = {width}", 1u64 << rows)
        }
        Samples::Labelled { width, rows } | Samples::Any { width, rows } => {
            format!("all samples of up to {rows} rows at n = {width}")
        }
        Samples::Random { width, count } => format!("{count} random samples at n = {width}"),
    };
    range.iter().map(part).join(", ")
}

/// Checks that `learner` returns a fitting member of `class` iff one of its `tables` fits `rows`.
/// Returns whether one does.
pub fn compare(
    tally: &mut Tally,
    context: &Context,
    learner: LearnerUnderTest,
    (class, width, tables): (Class, usize, &[u64]),
    rows: &[Labelled],
) -> Result<bool> {
    let sample = sample(width, rows);
    let exists = tables.iter().filter(|&&table| fits(table, rows)).count() > 0;
    tally.cases += tables.len() as u64;
    let answer = learner(class, &sample, context.deadline)?;
    let right =
        answer.as_ref().map_or(!exists, |h| class.contains(h) && fits(table(h, width), rows));
    tally.require(right, || {
        for_learn(format!("the learner of {class} is wrong here"), class, &sample)
    });
    Ok(exists)
}
