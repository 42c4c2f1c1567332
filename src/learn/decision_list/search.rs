//! The complete learner.

use crate::learn::Answer;
use crate::logic::{Cnf, Sample};
use crate::sat::{Oracle, SatError};

pub fn learn(_: &Sample, _: bool, _: &Oracle<'_>) -> Result<Answer, SatError> {
    Err(SatError::OutOfTime)
}

pub fn encoding(_: &Sample, _: bool) -> Cnf {
    Cnf::default()
}
