//! Formula files in any format.
