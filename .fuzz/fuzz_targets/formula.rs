//! Whatever is read as a formula is printed as text that reads back as the same function.
#![no_main]

use autodidact::formats::{formula, text};
use autodidact::logic::{Formula, Var};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let _ = formula::read(&autodidact::formats::Input::text("fuzz.json", source), None, Default::default());
    if let Ok((formula, names)) = text::parse_with_new_names(source) {
        // A threshold has a weight for every attribute, and an instrumented pass over millions is slow.
        if matches!(&formula, Formula::Threshold(function) if function.weights.len() > 10_000) {
            return;
        }
        let again = text::parse(&text::display(&formula, &names).to_string(), &names).unwrap();
        for pattern in [0, u64::MAX, 0x9e37_79b9_7f4a_7c15, 0x5555_5555_5555_5555] {
            let example = |attribute: Var| pattern >> (attribute.index() % 64) & 1 == 1;
            assert_eq!(again.holds(example), formula.holds(example));
        }
    }
});
