//! Exact learning with queries, against the paper's definitions and through the command line.

mod learners;
mod measures;
mod teachers;

use proptest::prelude::*;

use crate::logic::{Class, Formula, TruthTable};
use crate::query::{ConceptClass, OracleKind, Oracles};
use crate::run::Deadline;

fn table(attributes: usize, ones: u64) -> TruthTable {
    TruthTable::from_fn(attributes, |point| ones >> point & 1 == 1).unwrap()
}

fn listed(attributes: usize, tables: impl IntoIterator<Item = u64>) -> ConceptClass {
    ConceptClass::listed(tables.into_iter().map(|ones| table(attributes, ones))).unwrap()
}

fn named(name: &str, attributes: usize) -> ConceptClass {
    ConceptClass::named(Class::parse(name, None).unwrap(), attributes, Deadline::NEVER).unwrap()
}

fn oracles(list: &str) -> Oracles {
    list.parse().unwrap()
}

fn formula(text: &str) -> Formula {
    crate::formats::text::parse(text, &Default::default()).unwrap()
}

/// Up to `most` functions of one to three attributes. Sparse ones make the hard classes.
fn any_class(most: usize) -> impl Strategy<Value = ConceptClass> {
    let tables = prop::collection::vec(any::<[u64; 3]>(), 1..=most);
    (1..=3usize, 1..=3usize, tables).prop_map(|(attributes, sparsity, tables)| {
        listed(
            attributes,
            tables.iter().map(|words| words[..sparsity].iter().fold(!0, |a, b| a & b)),
        )
    })
}

fn any_oracles() -> impl Strategy<Value = Oracles> {
    prop::sample::subsequence(OracleKind::all().collect::<Vec<_>>(), 1..=3)
        .prop_map(Oracles::from_iter)
}
