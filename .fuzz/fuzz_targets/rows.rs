//! Whatever is read as rows is written in the sparse form and read again unchanged. Tables just load.
#![no_main]

use autodidact::formats::rows::{self, Format};
use autodidact::formats::{Source, table};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for format in [Format::Obs, Format::Sparse, Format::Cubes] {
        // One cube can name a high variable, and the rest of its row is then millions of `*`.
        let sample = rows::read(Source::from_text("fuzz", bytes), format);
        if let Some(sample) = sample.ok().filter(|sample| sample.width() < 10_000) {
            let mut text = Vec::new();
            rows::write(&mut text, &sample, Format::Sparse).unwrap();
            let again = rows::read(Source::from_text("again", text), Format::Sparse);
            assert_eq!(again.unwrap(), sample);
        }
    }
    let _ = table::read(Source::from_text("fuzz", bytes), &table::Options::default());
});
