//! Whatever is read as DIMACS is written and read again unchanged.
#![no_main]

use autodidact::formats::Source;
use autodidact::formats::dimacs::{self, Header};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for header in [Header::Enforce, Header::Ignore] {
        if let Ok(file) = dimacs::read(Source::from_text("fuzz", bytes), header) {
            let again = dimacs::read(Source::from_text("again", file.cnf.to_string()), Header::Enforce);
            assert_eq!(again.unwrap().cnf, file.cnf);
        }
    }
});
