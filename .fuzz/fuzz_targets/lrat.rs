//! No bytes refute a satisfiable formula.
#![no_main]

use std::sync::Arc;

use autodidact::generate::cnf::Recipe;
use autodidact::sat::{Deadline, check_lrat};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let cnf = Recipe::Pigeonhole { pigeons: 2, holes: 2 }.formula(&mut autodidact::logic::seeded(0, 0));
    assert!(check_lrat(Arc::new(cnf.unwrap()), bytes, Deadline::NEVER).is_err());
});
