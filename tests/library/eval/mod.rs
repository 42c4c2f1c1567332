//! Evaluation, the row formats, `eval` and `bench`.

mod draw;
mod evidence;
mod exact;
mod rows;
