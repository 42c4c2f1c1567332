//! Readers and writers. Every reading error names its file, its line and its cause.

pub mod dimacs;

pub mod formula;
mod input;
mod name_comments;
mod names;

pub mod rows;
pub mod table;
pub mod text;

pub(crate) use input::MAX_LINE_BYTES;
pub use input::{Input, Source};
pub use names::Names;

pub use crate::error::{Cause, ReadError};
