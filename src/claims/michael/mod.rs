//! The claims of Michael.

use super::Claim;

pub(super) const CLAIMS: &[Claim] = &[];
