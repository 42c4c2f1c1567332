//! What a class must say of itself, and what it may.

use std::f64::consts::LN_2;

use super::enumerate::{Listing, Members, Size};
use super::random::Pool;
use crate::error::{Error, Result};
use crate::logic::{Cnf, Formula, Sample};
use crate::run::Deadline;
use crate::sat::Oracle;
use crate::search::Answer;
use crate::search::fit::Problem;
use crate::search::fit::bound::Found;

/// A concept class. The first four methods make it work everywhere; the others make it fast, or
/// serve one command each.
pub trait Definition {
    /// Whether `formula` is written in the class. It has a literal, and none that is negated if
    /// the class is monotone.
    fn contains(&self, formula: &Formula) -> bool;

    /// The constant `value` on `width` attributes, as the class writes it, if it has it.
    fn constant(&self, value: bool, width: usize) -> Option<Formula>;

    /// The complete learner of the hypotheses with at most `size` literals.
    fn learn_within(&self, size: usize, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer>;

    /// A random member over the attributes of `pool`, if possible one that gives both labels often.
    fn random(&self, pool: &mut Pool<'_>) -> Formula;

    /// The complete learner, for a sample that no constant fits.
    fn learn(&self, sample: &Sample, oracle: &Oracle<'_>) -> Result<Answer> {
        self.learn_within(usize::MAX, sample, oracle)
    }

    /// The clauses that [`learn`](Self::learn) gives to the oracle first, which have a model if a
    /// hypothesis fits. Certificates are compared with them, so they are part of that format.
    fn encoding(&self, _sample: &Sample, _deadline: Deadline) -> Result<Option<Cnf>> {
        Ok(None)
    }

    /// Makes a `hypothesis` that fits smaller. Says whether nothing more can be dropped from it.
    fn shorten(
        &self,
        _hypothesis: &mut Formula,
        _sample: &Sample,
        _deadline: Deadline,
    ) -> Result<bool> {
        Ok(false)
    }

    /// Whether fixing an attribute at 0 keeps each member in the class and no larger. If so, columns
    /// of zeros can be left out of a sample.
    fn allows_restriction(&self) -> bool {
        false
    }

    /// An upper bound on the natural logarithm of the number of functions, for Occam's bound.
    fn ln_size(&self, width: usize) -> f64 {
        (width as f64).exp2() * LN_2
    }

    /// What counting says of the number of functions, so that a long list is refused at once.
    fn size(&self, _width: usize) -> Size {
        Size::AtLeast(1)
    }

    /// Adds every function to `listing`, by brute force. This is the learners' reference, so it
    /// must share no code with them.
    fn list(&self, _listing: &mut Listing) -> Result<Members> {
        Err(Error::invalid("this class cannot be listed"))
    }

    /// The search for the hypothesis of least cost.
    fn fitter(&self) -> Option<&dyn Fitter> {
        None
    }

    /// The name of a query learner that needs no list of the class.
    fn query_learner(&self) -> Option<&'static str> {
        None
    }

    /// Whether `monotone-` before the name gives another class.
    fn has_monotone_form(&self) -> bool {
        true
    }

    /// The bound k where none is given.
    fn default_k(&self) -> Option<usize> {
        None
    }
}

/// A class that `fit` takes.
pub trait Fitter {
    /// The hypothesis of least cost, or the best that is found by the deadline.
    fn fit(&self, problem: &Problem<'_>) -> Result<Found>;

    /// Whether the target may have more than two values.
    fn takes_many_classes(&self) -> bool {
        false
    }
}
