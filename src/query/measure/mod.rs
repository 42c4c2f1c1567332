//! What a class costs to learn with some oracles, and the quantities that the theorems tie to it.
//!
//! Each search has a fixed amount of work. What it cannot settle comes back as proved [`Bounds`].
//!
//! ```
//! use autodidact::logic::{Class, Family};
//! use autodidact::query::ConceptClass;
//! use autodidact::query::measure::{Effort, Measures};
//!
//! let monotone = ConceptClass::named(Class::monotone(Family::Function), 3, Default::default())?;
//! let measures = Measures::of(&monotone, "mem".parse()?, false, Effort::default())?;
//! assert_eq!(measures.optimal.exact(), Some(6));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cover;
mod game;
mod goodness;
mod moves;
mod optimal;
mod specify;
mod strategy;

use std::fmt;

pub(crate) use game::Game;
pub use goodness::Goodness;
pub(crate) use goodness::{Fingerprint, fingerprints};
pub(crate) use optimal::Optimal;
use rayon::prelude::*;
pub use specify::{Specifying, extended_teaching_dimension, teaching_dimension};
pub use strategy::{Decision, Next, Strategy};

use super::{ConceptClass, OracleKind, Oracles, QueryError, Relation};
use crate::error::Undecided;
use crate::run::Deadline;

/// How hard each search tries.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// Multiplies the work allowed. Unlike the deadline, it gives the same result on every run.
    pub factor: u64,
    /// When every search stops.
    pub deadline: Deadline,
}

impl Default for Effort {
    fn default() -> Self {
        Self { factor: 1, deadline: Deadline::NEVER }
    }
}

impl Effort {
    /// The work of one share, roughly in operations on words.
    const SHARE: u64 = 1 << 27;

    fn budget(self, shares: u64) -> Budget {
        let left = self.factor.saturating_mul(shares).saturating_mul(Self::SHARE);
        Budget { left, unclocked: u64::MAX, deadline: self.deadline }
    }
}

/// The work that a search has left.
struct Budget {
    left: u64,
    /// The work done since the last look at the clock.
    unclocked: u64,
    deadline: Deadline,
}

/// What ends a search that has no work left.
const SPENT: Undecided = Undecided::TooLarge { what: "shares of work", limit: 1 };

impl Budget {
    fn charge(&mut self, work: usize) -> Result<(), Undecided> {
        self.left = self.left.checked_sub(work as u64).ok_or(SPENT)?;
        self.unclocked = self.unclocked.saturating_add(work as u64);
        if self.unclocked > 1 << 16 {
            self.deadline.check()?;
            self.unclocked = 0;
        }
        Ok(())
    }
}

/// What is proved of a quantity. It prints as `4`, `between 4 and 6` or `at least 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds<T> {
    /// It is at least this.
    pub lower: T,
    /// It is at most this, if it is known to be finite.
    pub upper: Option<T>,
}

impl<T: Copy + PartialEq> Bounds<T> {
    /// The quantity, if the bounds meet.
    pub fn exact(self) -> Option<T> {
        self.upper.filter(|&upper| upper == self.lower)
    }
}

impl<T: PartialEq + fmt::Display> fmt::Display for Bounds<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.upper {
            Some(upper) if *upper == self.lower => write!(f, "{upper}"),
            Some(upper) => write!(f, "between {} and {upper}", self.lower),
            None => write!(f, "at least {}", self.lower),
        }
    }
}

/// The measures of a class that depend on the oracles.
#[derive(Clone, Debug)]
pub struct Measures {
    /// The queries that the best learner needs in the worst case.
    pub optimal: Bounds<usize>,
    /// A decision tree that attains the upper bound, if it was asked for.
    pub strategy: Option<Strategy>,
    /// The goodness δ, unless the class has a single concept.
    pub goodness: Option<Goodness>,
    /// The concept that needs the most specifying queries.
    pub specifying: Specifying,
}

impl Measures {
    /// Measures `class` under `oracles`.
    ///
    /// # Errors
    /// If the oracles cannot separate two concepts, or the strategy is too large.
    pub fn of(
        class: &ConceptClass,
        oracles: Oracles,
        with_strategy: bool,
        effort: Effort,
    ) -> Result<Self, QueryError> {
        let game = Game::new(class, oracles, effort)?;
        let (optimal, (mut goodness, specifying)) = rayon::join(
            || game.optimal(),
            || rayon::join(|| game.goodness(), || game.specifying()),
        );
        if let (Some(goodness), Some(queries)) = (&mut goodness, optimal.queries.upper) {
            goodness.raise_to_theorem1(queries);
        }
        let strategy = with_strategy.then(|| optimal.strategy()).transpose()?;
        Ok(Self { optimal: optimal.queries, strategy, goodness, specifying })
    }

    /// Measures `class` under each oracle alone, the usual pairs, and all oracles together.
    pub fn compared(
        class: &ConceptClass,
        effort: Effort,
    ) -> Vec<(Oracles, Result<Self, QueryError>)> {
        use OracleKind::*;
        use Relation::*;
        let pairs = [
            [Membership, Strong(Equivalence)],
            [Membership, Weak(Equivalence)],
            [Strong(Superset), Strong(Subset)],
            [Weak(Superset), Weak(Subset)],
        ];
        let sets: Vec<Oracles> = (OracleKind::all().map(Oracles::from))
            .chain(pairs.map(Oracles::from_iter))
            .chain([OracleKind::all().collect()])
            .collect();
        sets.into_par_iter().map(|set| (set, Self::of(class, set, false, effort))).collect()
    }
}
