//! Masking processes and concealment.
