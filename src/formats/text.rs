//! Formulas as text.
