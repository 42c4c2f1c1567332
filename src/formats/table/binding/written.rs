//! A formula whose names are columns, tests such as `colour=red`, and cuts such as `age>40`.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::index::Index;
use super::{Binding, TRUTH, absent, boolean, by_place, in_order};
use crate::error::Cause;
use crate::formats::Names;
use crate::formats::table::cell::{Style, Value};
use crate::formats::table::decode::Link;
use crate::formats::table::layout::Header;
use crate::formats::table::{Coding, Column, Kind};
use crate::logic::{Formula, Var};

pub fn written(
    formula: &Formula,
    names: &Names,
    header: &Header,
    target: Option<usize>,
    ignored: &[usize],
    style: &Style,
) -> Result<Binding, Cause> {
    let is_numbered = |name: &str| Names::default().find(name).is_some();
    let has_numbers = header.typed.iter().any(|name| is_numbered(name));
    if names.is_empty() && !has_numbers {
        return by_place(formula, names, formula.width(), header, target, ignored);
    }
    // Cuts such as `x2>40` go by place as well.
    let mut known = header.names.clone();
    if !has_numbers
        && names
            .iter()
            .all(|(_, name)| name.split_once('>').is_some_and(|(column, _)| is_numbered(column)))
    {
        in_order(header, target, ignored)
            .0
            .into_iter()
            .zip(1..)
            .for_each(|(at, number)| known[at] = format!("x{number}"));
    }
    let index = Index::new(&known);
    let used = formula.literals().iter().map(|lit| lit.var()).sorted().dedup().collect_vec();
    let (mut links, mut tests, mut cuts) =
        (Vec::new(), BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
    for &attribute in &used {
        let name = names.name(attribute);
        match (index.get(&name), index.test(&name), index.cut(&name)) {
            (Some(at), ..) => links.push(boolean(at, attribute)),
            (_, Some((at, value)), _) => {
                tests.entry(at).or_default().push((attribute, value.to_owned()))
            }
            (.., Some((at, cut))) => cuts.entry(at).or_default().push((attribute, cut)),
            _ => {
                return Err(absent(
                    name.rsplit_once('>').map_or(&name, |(column, _)| column),
                    header,
                ));
            }
        }
    }
    if tests.is_empty() && cuts.is_empty() {
        let others =
            Var::all(formula.width()).filter(|attribute| used.binary_search(attribute).is_err());
        let spare = others
            .take(header.names.len())
            .filter_map(|attribute| Some(boolean(index.get(&names.name(attribute))?, attribute)));
        return Ok(Binding {
            spare: spare.collect(),
            ..Binding::plain(formula, names, formula.width(), links, header, target)
        });
    }

    // The tests of one column depend on each other, so they are renumbered to stand together.
    let mut columns = links
        .iter()
        .map(|link| (link.column, TRUTH, vec![Var::from_index(link.attributes.start)]))
        .collect_vec();
    let twice = |a: &str, b: &str| {
        Cause::Content(format!("the formula spells one value as {a:?} and as {b:?}"))
    };
    for (at, tests) in tests {
        let (attributes, mut values): (Vec<Var>, Vec<String>) = tests.into_iter().unzip();
        if let Some([a, b]) = values
            .iter()
            .array_combinations()
            .find(|[a, b]| !style.is_exact() && Value::of(a) == Value::of(b))
        {
            return Err(twice(a, b));
        }
        values.push("(other)".into());
        columns.push((at, Kind::Categorical { values }, attributes));
    }
    for (at, mut cuts) in cuts {
        cuts.sort_by(|a, b| a.1.total_cmp(&b.1));
        if let Some([a, b]) = cuts.array_windows().find(|[a, b]| a.1 == b.1) {
            return Err(twice(&names.name(a.0), &names.name(b.0)));
        }
        let (attributes, cuts) = cuts.into_iter().unzip();
        columns.push((at, Kind::Numeric { cuts }, attributes));
    }
    together(formula, names, header, target, columns)
}

/// The binding of `columns`, each with its index, its kind, and the attributes of `formula` that it gives.
fn together(
    formula: &Formula,
    names: &Names,
    header: &Header,
    target: Option<usize>,
    columns: Vec<(usize, Kind, Vec<Var>)>,
) -> Result<Binding, Cause> {
    if let Some(&at) = columns.iter().map(|(at, ..)| at).duplicates().next() {
        let name = &header.names[at];
        return Err(Cause::Content(format!(
            "the formula tests the column {name:?} in two ways; use one of {name}, {name}=… and {name}>…"
        )));
    }

    let column = |(at, kind, _): &(usize, Kind, _)| Column {
        name: header.names[*at].clone(),
        number: at + 1,
        kind: kind.clone(),
    };
    let coding = Coding { columns: columns.iter().map(column).collect(), ..Coding::default() };
    let (mut links, mut moved, mut own) = (Vec::new(), FxHashMap::default(), Names::default());
    for ((at, kind, attributes), (_, span)) in columns.into_iter().zip(coding.spans()) {
        for (old, new) in attributes.into_iter().zip(span.clone().map(Var::from_index)) {
            moved.insert(old, new);
            own.insert(new, &names.name(old));
        }
        let others = matches!(kind, Kind::Categorical { .. }).then(|| span.len() - 1);
        if others.is_some() {
            own.insert(Var::from_index(span.end - 1), &format!("{}=(other)", header.names[at]));
        }
        links.push(Link { others, ..Link::new(at, kind, span) });
    }
    let formula = formula.map_literals(|lit| moved[&lit.var()].lit(lit.is_positive()));
    Ok(Binding {
        domain: coding.domain(),
        ..Binding::plain(&formula, &own, 0, links, header, target)
    })
}
