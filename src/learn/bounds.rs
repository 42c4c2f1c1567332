//! Sample sizes and confidence bounds.
