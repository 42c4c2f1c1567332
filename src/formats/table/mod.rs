//! Tables with missing cells: delimited text and ARFF.
//!
//! A [`Frame`] is a table in typed columns, and [`read`] turns one into a sample. Its [`Coding`]
//! prints rules in the table's own words, and a [`Model`] keeps it beside a hypothesis, so that a
//! [`Stream`] can read another table in the same way.

mod arff;
mod binding;
mod cell;
mod cells;
mod coding;
mod column;
mod cuts;
mod decode;
mod frame;
mod layout;
mod model;
mod record;
mod rewrite;
mod stream;
mod tokens;
mod typing;
mod write;

pub(crate) use binding::Needs;
pub use binding::Subject;
pub use coding::{Coding, Column, Kind, Target};
pub use column::Reason;
pub(crate) use cuts::{Cuts, DEFAULT_CUTS};
pub use frame::{Cleaned, Frame, LeftOut, Table, read};
pub use model::Model;
pub(crate) use rewrite::Edit;
pub use stream::Stream;
pub(crate) use write::write;

/// What the reader should not work out for itself. Columns go by name, or by number from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The column to predict.
    pub target: Option<String>,
    /// The value of the target that counts as 1.
    pub positive: Option<String>,
    /// More markers of a missing cell. They do not apply to the target.
    pub missing: Vec<String>,
    /// Columns to leave out.
    pub ignore: Vec<String>,
    /// Columns with an attribute for each value, although they look like identifiers or measurements.
    pub categorical: Vec<String>,
    /// Columns with cuts, although they look like identifiers or codes.
    pub numeric: Vec<String>,
    /// Whether to take cells as they are typed: no spellings are merged, and only `?`, an empty cell
    /// and the markers in `missing` are missing.
    pub verbatim: bool,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// The byte between cells. A space stands for any run of spaces and tabs.
    pub separator: Option<u8>,
}
