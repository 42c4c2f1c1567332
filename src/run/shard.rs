//! One of several disjoint parts of a run.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The most parts that a run can be split into.
pub const MAX_SHARDS: usize = 1_000_000;

/// Part `I` of `N`, written `I/N` and counted from 1. It takes every Nth item of the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    parts: usize,
    part: usize,
}

impl Shard {
    /// The whole run.
    pub const WHOLE: Self = Self { parts: 1, part: 1 };

    /// Whether the item at `index` of the whole run, counting from 0, is in this part.
    pub fn contains(self, index: usize) -> bool {
        index % self.parts == self.part - 1
    }

    /// How many of a run's `items` are in this part.
    pub fn share(self, items: usize) -> usize {
        items.saturating_sub(self.part - 1).div_ceil(self.parts)
    }

    /// All parts of the same run, this one included.
    pub fn siblings(self) -> impl Iterator<Item = Self> {
        (1..=self.parts).map(move |part| Self { part, ..self })
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split_once('/')
            .and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
        match numbers {
            Some((part @ 1.., parts @ ..=MAX_SHARDS)) if part <= parts => Ok(Self { parts, part }),
            _ => Err(Error::Invalid(format!(
                "{text:?} is not a shard: write I/N with 1 <= I <= N <= {MAX_SHARDS}, such as 2/8"
            ))),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}
