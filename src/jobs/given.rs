//! What a job works on.

use std::fmt;

use crate::formats::Input;
use crate::formats::table::{Frame, Model, Table};
use crate::jobs::Data;
use crate::logic::{Cnf, Formula, Hypothesis, Sample};

/// A job's input. A path, an [`Input`] and a value each convert to it.
#[derive(Clone, Debug)]
pub enum Given<T> {
    /// A file, or its text in memory.
    File(Input),
    /// What reading one would give.
    Value(T),
}

impl<T, P: Into<Input>> From<P> for Given<T> {
    fn from(file: P) -> Self {
        Self::File(file.into())
    }
}

macro_rules! values {
    ($($value:ty => $given:ty),*) => {$(
        impl From<$value> for Given<$given> {
            fn from(value: $value) -> Self {
                Self::Value(value.into())
            }
        }
    )*};
}

values!(Cnf => Cnf, Sample => Table, Table => Table, Sample => Data, Table => Data, Frame => Data, Data => Data);
values!(Formula => Model<Hypothesis>, Model => Model<Hypothesis>, Model<Hypothesis> => Model<Hypothesis>);

/// What messages call it.
impl<T> fmt::Display for Given<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(input) => input.fmt(f),
            Self::Value(_) => f.write_str("the value in memory"),
        }
    }
}
