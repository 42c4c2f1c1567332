//! The distinct functions of a class.
