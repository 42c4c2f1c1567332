//! The jobs on DIMACS formulas.

use std::path::Path;

use rayon::prelude::*;

use crate::error::Result;
use crate::formats::dimacs;
use crate::formats::dimacs::Header;
use crate::jobs::Given;
use crate::logic::{Cnf, Sample};
use crate::run::Deadline;
use crate::verify::{Options, Rechecked, Report, certificate};

fn read(formula: Given<Cnf>, ignore_header: bool, deadline: Deadline) -> Result<Cnf> {
    Ok(match formula {
        Given::File(input) => {
            dimacs::read(input.open_until(deadline)?, Header::ignored_if(ignore_header))?.cnf
        }
        Given::Value(cnf) => cnf,
    })
}

/// Checks that a learner which sees only a reduction's rows decides `formula` as the solver does.
///
/// # Errors
/// If the options are wrong or the formula cannot be read in time. All else is in the report.
pub fn verify(
    formula: impl Into<Given<Cnf>>,
    options: &Options,
    deadline: Deadline,
) -> Result<Report> {
    let (verifier, formula, deadline) = (options.verifier()?, formula.into(), deadline.start());
    let name = if let Given::File(input) = &formula { input.name() } else { "formula".into() };
    Ok(verifier.verify(&name, &read(formula, options.ignore_header, deadline)?, deadline))
}

/// Checks the certificates in and under `folder`, with no solver. Each is an item of `deadline`.
///
/// # Errors
/// If the folder cannot be read or holds none.
pub fn recheck(folder: impl AsRef<Path>, deadline: Deadline) -> Result<Vec<Rechecked>> {
    Ok(certificate::find(folder.as_ref())?
        .par_iter()
        .map(|folder| certificate::recheck(folder, deadline.start()))
        .collect())
}

/// The settings of [`reduce()`].
#[derive(Clone, Debug, Default)]
pub struct ReduceOptions {
    /// The bound of the read-once reductions, 2 by default.
    pub k: Option<usize>,
    /// Whether the counts of the DIMACS header are ignored.
    pub ignore_header: bool,
}

/// Rows that some hypothesis of the class `to` fits iff `formula` is satisfiable.
///
/// # Errors
/// If there is no such reduction, the formula cannot be read, or a limit is passed.
pub fn reduce(
    formula: impl Into<Given<Cnf>>,
    to: &str,
    options: &ReduceOptions,
    deadline: Deadline,
) -> Result<Sample> {
    crate::reduce::check_k([to], options.k)?;
    crate::reduce::named(to, options.k)?
        .rows_until(&read(formula.into(), options.ignore_header, deadline)?, deadline)
}
