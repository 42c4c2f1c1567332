//! Sample sizes and confidence bounds.

use crate::generate::concepts::Concepts;
use crate::learn::bounds;
use crate::learn::bounds::Guarantee;
use crate::logic::{Class, Family};

#[test]
fn no_class_has_more_functions_than_its_bound() {
    for class in (1..=3).flat_map(Class::all) {
        for width in 0..=3 {
            let functions = Concepts::of(class, width).unwrap().len() as f64;
            assert!(functions.ln() <= bounds::ln_size(class, width) + 1e-9, "{class}, n = {width}");
        }
    }
}

#[test]
fn occam_sizes_follow_the_formula() {
    // (10 ln 2 + ln 100) / 0.1 = 115.4
    let size = |concealment| {
        Guarantee::new(0.1, 0.01, concealment).unwrap().sample_size(Class::of(Family::Parity), 10)
    };
    assert_eq!([size(0.0), size(0.75)], [116.0, 462.0]);
    for (epsilon, delta, concealment) in [(0.0, 0.1, 0.0), (0.1, f64::NAN, 0.0), (0.1, 0.1, 1.0)] {
        assert!(Guarantee::new(epsilon, delta, concealment).is_err());
    }
}

#[test]
fn the_three_forms_of_hoeffdings_bound_agree() {
    assert_eq!(bounds::hoeffding_rows(0.05, 0.01).unwrap(), 922.0);
    assert!(bounds::hoeffding_failure(922, 0.05) <= 0.01);
    assert!(bounds::hoeffding_failure(921, 0.05) > 0.01);
    assert!((bounds::hoeffding_rate(461, 922, 0.01).unwrap() - 0.55).abs() < 1e-4);
    assert_eq!(bounds::hoeffding_rate(0, 0, 0.01).unwrap(), 1.0);
}
