//! Readers and writers. Every reading error names its file, its line and its cause.

pub mod dimacs;
mod error;
pub mod formula;
mod input;
mod names;
mod output;
pub mod rows;
pub mod table;
pub mod text;

pub use error::{Cause, ReadError};
pub use input::{Input, MAX_LINE_BYTES, Source};
pub use names::Names;
pub use output::replace_file;
