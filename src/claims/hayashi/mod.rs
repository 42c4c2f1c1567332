//! The claims of Hayashi, Matsumoto, Shinohara and Takeda.

use super::Claim;

pub(super) const CLAIMS: &[Claim] = &[];
