//! Seeded families of formulas.
