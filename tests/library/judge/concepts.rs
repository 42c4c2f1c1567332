//! `generate::concepts` and `enumerate`.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::class::enumerate::Size;
use crate::generate::concepts::Concepts;
use crate::logic::{Class, Family, Formula, Lit};
use crate::tests::common::formulas::truth_table;

#[test]
fn counts_match_the_known_sequences() {
    let known: [(&str, Option<usize>, &[usize]); 14] = [
        ("parity", None, &[1, 2, 4, 8, 16, 32, 64, 128]),
        ("conjunction", None, &[2, 4, 10, 28, 82, 244, 730, 2188]),
        ("disjunction", None, &[2, 4, 10, 28, 82, 244, 730, 2188]),
        ("monotone-conjunction", None, &[2, 3, 5, 9, 17]),
        ("monotone-decision-list", None, &[2, 4, 12, 52, 300]),
        ("decision-list", None, &[2, 4, 14, 96, 1050]),
        ("monotone-function", None, &[2, 3, 6, 20, 168, 7581]),
        ("function", None, &[2, 4, 16, 256, 65536]),
        ("threshold", None, &[2, 4, 14, 104, 1882, 94572]),
        ("monotone-threshold", None, &[2, 3, 6, 20, 150, 3287]),
        ("read-once-dnf", Some(2), &[2, 4, 14, 64, 346]),
        ("term-dnf", Some(2), &[2, 4, 16, 158]),
        ("cnf", Some(2), &[2, 4, 16, 166, 4170]),
        ("dnf", Some(2), &[2, 4, 16, 166, 4170]),
    ];
    for (name, k, counts) in known {
        let class = Class::parse(name, k).unwrap();
        let found = (0..counts.len()).map(|n| Concepts::of(class, n).unwrap().len());
        assert_eq!(found.collect_vec(), counts, "{class}");
    }
}

#[test]
fn each_function_has_its_formula_and_the_bounds_are_sound() {
    let narrow = (1..=3).flat_map(Class::all).cartesian_product(0..=3);
    let wide = [Family::Disjunction, Family::ReadOnceCnf(2), Family::Parity].map(Class::monotone);
    for (class, n) in narrow.chain(wide.map(|class| (class, 7))) {
        let concepts = Concepts::of(class, n).unwrap();
        for (index, table) in concepts.tables().enumerate() {
            let formula = concepts.formula(index);
            assert!(class.contains(&formula), "{class}: {formula:?}");
            assert_eq!(truth_table(&formula, n), table, "{class}: {formula:?}");
            assert_eq!(concepts.position(table), Some(index));
        }
        match class.definition().size(n) {
            Size::Exactly(size) => assert_eq!(size, concepts.len() as u128, "{class} {n}"),
            Size::AtLeast(size) => assert!(size <= concepts.len() as u128, "{class} {n}"),
        }
    }
}

#[test]
fn the_ordered_search_misses_no_set_of_terms() {
    let terms = (0..8).map(Lit::from_code).powerset().filter(|term| term.len() <= 4);
    let tables: BTreeSet<u64> =
        terms.map(|term| truth_table(&Formula::dnf([term]), 4)[0]).collect();
    let unions = tables.iter().combinations_with_replacement(3).map(|t| t[0] | t[1] | t[2]);
    let concepts = Concepts::of(Class::of(Family::TermDnf(3)), 4).unwrap();
    assert_eq!(BTreeSet::from_iter(concepts.tables().map(|table| table[0])), unions.collect());
}
