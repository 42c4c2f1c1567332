//! Exact learning with queries, after Hayashi, Matsumoto, Shinohara and Takeda.
//!
//! A [`teacher`] answers the [`OracleKind`]s about a hidden target. A learner in [`learn`] sees it only
//! through a [`Dialogue`], which counts the queries. [`measure`] finds what a class costs at best.
//!
//! ```
//! use autodidact::logic::{Class, Family};
//! use autodidact::query::{ConceptClass, Dialogue, learn, teacher::Adversary};
//! use autodidact::sat::Deadline;
//!
//! let parities = ConceptClass::named(Class::of(Family::Parity), 4, Deadline::NEVER)?;
//! let mut adversary = Adversary::new(&parities);
//! let mut dialogue = Dialogue::new(&mut adversary, "mem".parse()?, Deadline::NEVER);
//! learn::learner1(&parities, &mut dialogue)?;
//! assert_eq!(dialogue.cost().queries, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choose;
mod class;
mod dialogue;
mod error;
pub mod learn;
pub mod measure;
mod oracle;
pub(crate) mod reference;

pub mod teacher;

pub use class::ConceptClass;
pub use dialogue::{Cost, Dialogue};
pub(crate) use dialogue::{Progress, Step};
pub use error::QueryError;
pub use oracle::{Answer, OracleKind, Oracles, Query, Relation};

/// An exact fraction, such as the goodness δ of a query.
pub type Fraction = num_rational::Ratio<usize>;
