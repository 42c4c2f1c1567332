//! Tables, saved hypotheses and `fit`.

mod applying;
mod optimum;
mod reading;
mod searching;
