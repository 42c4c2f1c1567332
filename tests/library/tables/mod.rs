//! Tables, saved hypotheses and `fit`.

mod applying;
mod declared;
mod numbers;
mod optimum;
mod reading;
mod searching;
