//! The hardness theorems, certified on given formulas.
