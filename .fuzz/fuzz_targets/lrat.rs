//! No bytes refute a satisfiable formula.
#![no_main]

use std::sync::Arc;

use autodidact::generate::cnf::pigeonhole;
use autodidact::sat::{Deadline, check_lrat};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(check_lrat(Arc::new(pigeonhole(2, 2).unwrap()), bytes, Deadline::NEVER).is_err());
});
