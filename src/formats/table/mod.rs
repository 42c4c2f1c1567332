//! Tables with missing cells.
