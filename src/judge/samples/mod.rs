//! The samples that a learner is judged on, from small to large.
//!
//! A sample is a function of the seed, the class and its place in the run. None comes with its
//! answer: that is computed when it is needed, so any change to a sample leaves a fair case.

mod edges;
mod hard;
mod planted;

pub use planted::World;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Options;
use super::case::sample_of;
use super::fault::Stop;
use super::truth::GroundTruth;
use crate::logic::{Sample, SeededRng, Truth, seeded};
use crate::run::Deadline;

/// The widest sample outside the wide and hardness groups. A learner may take exponential time.
const WIDEST: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Edge,
    Tiny,
    Planted,
    /// One more row would leave no hypothesis.
    Tight,
    /// A tight sample with that row.
    NoFit,
    Hardness,
    Tall,
    Wide,
}

impl Group {
    pub fn name(self) -> &'static str {
        match self {
            Self::Edge => "edge",
            Self::Tiny => "tiny",
            Self::Planted => "planted",
            Self::Tight => "tight",
            Self::NoFit => "no-fit",
            Self::Hardness => "hardness",
            Self::Tall => "tall",
            Self::Wide => "wide",
        }
    }
}

pub struct Samples<'a> {
    pub truth: &'a GroundTruth,
    pub options: &'a Options,
}

impl Samples<'_> {
    /// How far into the run case `index` is, from 0 to 1.
    fn stage(&self, index: usize) -> f64 {
        index as f64 / self.options.cases as f64
    }

    pub fn group(&self, index: usize) -> Group {
        use Group::{Edge, Hardness, NoFit, Planted, Tall, Tight, Tiny, Wide};
        // A prime number of turns, so that every shard gets every group.
        const TURNS: [Group; 11] =
            [Tight, Planted, NoFit, Tight, Tight, Hardness, Tight, NoFit, Planted, Tight, Tight];
        // A wide sample has width^k terms, which a plain learner lists.
        let is_costly = self.truth.class.family.k().is_some_and(|k| k > 2);
        let wide_from = if is_costly { 0.985 } else { 0.92 };
        match (self.stage(index), TURNS[index % TURNS.len()]) {
            (..0.04, _) => Edge,
            (..0.12, _) => Tiny,
            (stage, _) if stage >= wide_from && self.options.max_attributes > WIDEST => Wide,
            (0.89..0.92, _) => Tall,
            (_, NoFit) if self.options.realizable => Tight,
            (_, group) => group,
        }
    }

    pub fn generate(&self, index: usize) -> Result<Sample, Stop> {
        let rng = &mut seeded(self.options.seed, index as u64);
        let (class, most) = (self.truth.class, self.options.max_attributes.max(1));
        let width = (2 + (self.stage(index) * WIDEST as f64) as usize).min(WIDEST).min(most);
        let group = self.group(index);
        let mut sample = match group {
            Group::Edge => edges::edge(index, most, rng),
            Group::Tiny => {
                let width = rng.random_range(1..=most.min(3));
                noise(width, rng.random_range(1..=2 + width), rng)
            }
            Group::Planted => {
                World::random(class, width, rng).draw(rng.random_range(width..=6 * width), rng)
            }
            Group::Tight | Group::NoFit => {
                hard::border(self.truth, width, group == Group::Tight, rng)?
            }
            Group::Hardness => hard::construction(class, (width + 2).min(most), rng),
            Group::Tall => {
                let small = hard::border(self.truth, most.min(4), rng.random_bool(0.7), rng)?;
                edges::tall(&small, rng)
            }
            Group::Wide => {
                let fits = rng.random_bool(0.8);
                let small = hard::border(self.truth, rng.random_range(1..=3), fits, rng)?;
                let width = edges::wide_width(class, index).min(most);
                edges::wide(&small, width, fits && rng.random_bool(0.25), rng)
            }
        };
        if matches!(group, Group::Planted | Group::Tight | Group::NoFit) && rng.random_bool(0.25) {
            sample = edges::disturb(&sample, rng);
        }
        while self.options.realizable && self.truth.fit_by(&sample, Deadline::NEVER)?.is_none() {
            sample = sample.select(0..sample.len() - 1);
        }
        Ok(sample)
    }
}

fn pick<T: Copy>(choices: &[T], rng: &mut SeededRng) -> T {
    *choices.choose(rng).expect("there is a choice")
}

/// Cells and labels at random.
fn noise(width: usize, rows: usize, rng: &mut SeededRng) -> Sample {
    let mut row = |_| {
        let cells: Vec<_> = (0..width).map(|_| pick(&Truth::ALL, rng)).collect();
        (cells, rng.random::<bool>().into())
    };
    sample_of(width, (0..rows).map(&mut row))
}
