//! Tables with missing cells: delimited text and ARFF.
//!
//! [`read`] decides what each column is and turns the table into a sample. Its [`Coding`] prints
//! rules in the table's own words, and a [`Model`] keeps it beside a hypothesis, so that a
//! [`Stream`] can read another table in the same way.

mod binding;
mod cell;
mod coding;
mod column;
mod layout;
mod load;
mod meaning;
mod model;
mod record;
mod spellings;
mod stream;
mod write;

pub use binding::Subject;
pub use coding::{Coding, Column, Kind, Target};
pub use column::Reason;
pub use load::{LeftOut, Table, read};
pub use model::Model;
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
    /// Columns to keep although they look like identifiers or measurements.
    pub categorical: Vec<String>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// The byte between cells. A space stands for any run of spaces and tabs.
    pub separator: Option<u8>,
}
