//! Which column of a table gives each attribute of a formula.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cell::Value;
use super::layout::{Header, listed};
use super::meaning::Link;
use super::{Coding, Column, Kind, Model, Options, Target, cell};
use crate::error::Cause;
use crate::formats::Names;
use crate::logic::{Domain, Formula, Lit, Var};

/// What a table is read for.
#[derive(Clone, Copy, Debug)]
pub enum Subject<'a> {
    /// A saved hypothesis. The table needs the columns that it tests, and may have others.
    Saved(&'a Model),
    /// A formula that declares its variables, as DIMACS does. Each column must be one of them,
    /// and a variable with no column is masked.
    Declared {
        /// The formula.
        formula: &'a Formula,
        /// The names of its variables.
        names: &'a Names,
        /// The number of its variables.
        width: usize,
    },
    /// A formula that only uses names. Each must be a column, or a test such as `colour=red`.
    Written {
        /// The formula.
        formula: &'a Formula,
        /// The names in it.
        names: &'a Names,
    },
}

const TRUTH: Kind = Kind::Boolean { zero: None, one: None };

pub struct Binding {
    pub formula: Formula,
    pub domain: Domain,
    pub names: Names,
    pub links: Vec<Link>,
    /// How labels are spelled, and their column if the table has it.
    pub target: Target,
    pub target_column: Option<usize>,
}

/// The columns by name: exact, or else in any letter case where that is unambiguous.
struct Index<'a> {
    exact: FxHashMap<&'a str, usize>,
    folded: FxHashMap<String, Option<usize>>,
}

impl<'a> Index<'a> {
    fn new(names: &'a [String]) -> Self {
        let mut folded = FxHashMap::default();
        for (at, name) in names.iter().enumerate() {
            folded.entry(cell::folded(name)).and_modify(|known| *known = None).or_insert(Some(at));
        }
        Self { exact: names.iter().map(String::as_str).zip(0..).collect(), folded }
    }

    fn get(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| *self.folded.get(&cell::folded(name))?)
    }

    /// The column and value of a test such as `colour=red`.
    fn test<'n>(&self, name: &'n str) -> Option<(usize, &'n str)> {
        name.match_indices('=').find_map(|(at, _)| Some((self.get(&name[..at])?, &name[at + 1..])))
    }
}

impl Subject<'_> {
    /// Whether `cells` are the header or a first row of data, if one line is enough to tell.
    pub(super) fn recognise(self, cells: &[String]) -> Option<bool> {
        let index = Index::new(cells);
        match self {
            Self::Saved(Model { coding, .. }) => {
                let is_there = |name: &str| index.get(name).is_some() && Value::of(name).is_text();
                let named = coding.columns.iter().any(|column| is_there(&column.name));
                let target = coding.target.as_ref().is_some_and(|target| is_there(&target.name));
                let holds_value = |column: &Column| {
                    let Some(at) = place(coding, cells.len(), column.number) else { return false };
                    let value = Value::of(&cells[at]);
                    !value.is_text() || column.kind.decoder().index(&value).is_some()
                };
                let is_data = coding.columns.iter().all(holds_value);
                if is_data && !target { Some(false) } else { (named || target).then_some(true) }
            }
            Self::Declared { formula, names, .. } | Self::Written { formula, names } => {
                // A variable may be called 1 or yes, and a row of data still is no header.
                let is_no_cell = |name: &str| {
                    Value::of(name).truth().is_none() && Value::of(name) != Value::Missing
                };
                let tested = names.iter().any(|(_, name)| {
                    (index.get(name).is_some() || index.test(name).is_some()) && is_no_cell(name)
                });
                let texts = cells.iter().filter(|text| Value::of(text).is_text()).count();
                let named = tested
                    || cells.iter().any(|name| names.find(name).is_some() && is_no_cell(name));
                let is_wide =
                    names.is_empty() && texts == cells.len() && texts >= formula.width().max(2);
                if named || is_wide { Some(true) } else { (texts == 0).then_some(false) }
            }
        }
    }

    pub(super) fn bind(self, header: &Header, options: &Options) -> Result<Binding, Cause> {
        let target =
            options.target.as_ref().map(|wanted| header.find("target", wanted)).transpose()?;
        let ignored = header.find_all("ignore", &options.ignore)?;
        let mut binding = match self {
            Self::Saved(model) => saved(model, header, target)?,
            Self::Declared { formula, names, width } => {
                declared(formula, names, width, header, target, &ignored)?
            }
            Self::Written { formula, names } => written(formula, names, header, target, &ignored)?,
        };
        binding.links.retain(|link| !ignored.contains(&link.column));
        if let Some(positive) = &options.positive {
            let Target { positive: old, negative, others, .. } = &mut binding.target;
            if Value::of(positive) == Value::of(negative) {
                std::mem::swap(old, negative);
            } else if Value::of(positive) != Value::of(old) {
                (*old, *negative, *others) = (positive.clone(), format!("not {positive}"), true);
            }
        }
        Ok(binding)
    }
}

impl Binding {
    /// Free attributes, and labels that are truth values: in `target`, or else in an unlinked column with a target's name.
    fn plain(
        formula: &Formula,
        names: &Names,
        width: usize,
        links: Vec<Link>,
        header: &Header,
        target: Option<usize>,
    ) -> Self {
        let linked: FxHashSet<usize> = links.iter().map(|link| link.column).collect();
        let target_column = target.or_else(|| {
            header.named_target((0..header.names.len()).filter(|at| !linked.contains(at)))
        });
        let name = target_column.map_or("label", |at| &header.names[at]).to_owned();
        let number = target_column.unwrap_or(header.names.len()) + 1;
        let target =
            Target { name, number, positive: "1".into(), negative: "0".into(), others: false };
        Self {
            formula: formula.clone(),
            domain: Domain::boolean(width),
            names: names.clone(),
            links,
            target,
            target_column,
        }
    }
}

fn boolean(column: usize, attribute: Var) -> Link {
    Link { column, kind: TRUTH, attributes: attribute.index()..attribute.number(), open: false }
}

fn absent(name: &str, header: &Header) -> Cause {
    Cause::Content(match header.line {
        Some(_) => format!(
            "the formula needs the column {name:?}, and the table has {}",
            listed(&header.names)
        ),
        None => format!("the formula needs the column {name:?}, and the table has no header"),
    })
}

/// The index of column `number` of `coding` in a table of `width` columns, which may lack the target.
fn place(coding: &Coding, width: usize, number: usize) -> Option<usize> {
    if width == coding.width {
        return Some(number - 1);
    }
    let target = coding.target.as_ref()?.number;
    (width + 1 == coding.width && number != target)
        .then(|| number - 1 - usize::from(number > target))
}

fn saved(
    Model { formula, coding }: &Model,
    header: &Header,
    target: Option<usize>,
) -> Result<Binding, Cause> {
    let index = Index::new(&header.names);
    let found = header.names.len();
    let known = coding.target.as_ref();
    let by_place = !coding.header || header.line.is_none();
    if by_place && found != coding.width && found + 1 != coding.width {
        let width = coding.width;
        let cause = format!(
            "the table has {found} columns and the hypothesis was learned from {width}; without names on both sides they are matched by place"
        );
        return Err(Cause::Content(cause));
    }
    let place = |name: &str, number: usize| {
        // A name that was made up stands for a place, unless the table has such a name of its own.
        let is_made_up =
            name == format!("c{number}") && !header.typed.iter().any(|typed| typed == name);
        if by_place || is_made_up { place(coding, found, number) } else { index.get(name) }
    };
    let used: FxHashSet<usize> = formula.literals().iter().map(|lit| lit.var().index()).collect();
    let tested =
        coding.spans().filter(|(_, span)| span.clone().any(|attribute| used.contains(&attribute)));
    let link = |(column, attributes): (&Column, Range<usize>)| {
        let at = place(&column.name, column.number).ok_or_else(|| absent(&column.name, header))?;
        Ok(Link { column: at, kind: column.kind.clone(), attributes, open: false })
    };
    let links = tested.map(link).collect::<Result<_, Cause>>()?;
    let mut binding = Binding::plain(formula, &coding.names(), 0, links, header, target);
    binding.domain = coding.domain();
    if let Some(known) = known {
        binding.target_column = target.or_else(|| place(&known.name, known.number));
        binding.target = known.clone();
    }
    Ok(binding)
}

/// Attribute N from the Nth column, not counting the target and the ignored ones.
fn by_place(
    formula: &Formula,
    names: &Names,
    width: usize,
    header: &Header,
    target: Option<usize>,
    ignored: &[usize],
) -> Result<Binding, Cause> {
    let columns = (0..header.names.len()).filter(|at| !ignored.contains(at));
    let target = target.or_else(|| header.named_target(columns.clone()));
    let columns = columns.filter(|&at| Some(at) != target).collect_vec();
    if columns.len() < width {
        let found = columns.len();
        return Err(Cause::Content(format!(
            "the table has {found} attributes where the formula has {width}"
        )));
    }
    let used: FxHashSet<Var> = formula.literals().iter().map(|lit| lit.var()).collect();
    let links = Var::all(width)
        .filter(|attribute| used.contains(attribute))
        .map(|attribute| boolean(columns[attribute.index()], attribute));
    let own: Names = columns[..width].iter().map(|&at| &header.names[at]).collect();
    let names = if header.line.is_some() { &own } else { names };
    Ok(Binding::plain(formula, names, width, links.collect(), header, target))
}

fn declared(
    formula: &Formula,
    names: &Names,
    width: usize,
    header: &Header,
    target: Option<usize>,
    ignored: &[usize],
) -> Result<Binding, Cause> {
    if header.line.is_none() {
        // One column more than the formula has variables holds the labels.
        let columns = header.names.len() - ignored.iter().unique().count();
        let target = target.or((columns == width + 1).then_some(header.names.len() - 1));
        let found = columns.saturating_sub(usize::from(target.is_some()));
        if found > width {
            return Err(crate::logic::ShapeError::Width { found, expected: width }.into());
        }
        return by_place(formula, names, width, header, target, ignored);
    }
    let (attributes, known): (Vec<Var>, Vec<String>) =
        names.iter().map(|(attribute, name)| (attribute, name.to_owned())).unzip();
    let index = Index::new(&known);
    let variable = |name: &str| {
        let numbered =
            || Some(Lit::from_dimacs(name.parse().ok().filter(|&number| number > 0)?)?.var());
        let found =
            names.find(name).or_else(|| Some(attributes[index.get(name)?])).or_else(numbered);
        found.filter(|attribute| attribute.index() < width)
    };
    let columns = (0..header.names.len()).filter(|at| !ignored.contains(at));
    let target = target.or_else(|| {
        header.named_target(columns.clone().filter(|&at| variable(&header.typed[at]).is_none()))
    });
    let (mut links, mut seen) = (Vec::new(), FxHashSet::default());
    for at in columns.filter(|&at| Some(at) != target) {
        let name = &header.typed[at];
        match variable(name) {
            Some(attribute) if seen.insert(attribute) => links.push(boolean(at, attribute)),
            Some(_) => {
                return Err(Cause::Content(format!("two columns stand for the variable {name:?}")));
            }
            None if name.is_empty() || name.eq_ignore_ascii_case("id") => {}
            None => {
                let cause = format!(
                    "unknown name {name:?}: the formula has no such variable; the option `ignore` leaves a column out, and the option `target` takes it for the labels"
                );
                return Err(Cause::Content(cause));
            }
        }
    }
    Ok(Binding::plain(formula, names, width, links, header, target))
}

fn written(
    formula: &Formula,
    names: &Names,
    header: &Header,
    target: Option<usize>,
    ignored: &[usize],
) -> Result<Binding, Cause> {
    let index = Index::new(&header.names);
    if names.is_empty() && !header.typed.iter().any(|name| names.find(name).is_some()) {
        return by_place(formula, names, formula.width(), header, target, ignored);
    }
    let used = formula.literals().iter().map(|lit| lit.var()).sorted().dedup().collect_vec();
    let (mut links, mut tests) = (Vec::new(), Vec::new());
    for attribute in used {
        let name = names.name(attribute);
        match (index.get(&name), index.test(&name)) {
            (Some(at), _) => links.push(boolean(at, attribute)),
            (_, Some((at, value))) => tests.push((at, (attribute, value.to_owned()))),
            _ => return Err(absent(&name, header)),
        }
    }
    if tests.is_empty() {
        return Ok(Binding::plain(formula, names, formula.width(), links, header, target));
    }
    // The tests of one column exclude each other, so they are renumbered into one category.
    let mut coding = Coding::default();
    let mut moved = FxHashMap::default();
    let column = |at: usize, kind| Column { name: header.names[at].clone(), number: at + 1, kind };
    for link in &links {
        moved.insert(Var::from_index(link.attributes.start), Var::from_index(moved.len()));
        coding.columns.push(column(link.column, TRUTH));
    }
    let mut width = moved.len();
    for (at, tests) in tests.into_iter().into_group_map().into_iter().sorted_by_key(|&(at, _)| at) {
        let (attributes, mut values): (Vec<Var>, Vec<String>) = tests.into_iter().unzip();
        if let Some([a, b]) =
            values.iter().array_combinations().find(|[a, b]| Value::of(a) == Value::of(b))
        {
            return Err(Cause::Content(format!(
                "the formula spells one value as {a:?} and as {b:?}"
            )));
        }
        moved.extend(attributes.into_iter().zip((width..).map(Var::from_index)));
        values.push("(other)".into());
        let kind = Kind::Categorical { values };
        width += kind.width();
        coding.columns.push(column(at, kind));
    }
    let link = |(column, attributes): (&Column, Range<usize>)| Link {
        column: column.number - 1,
        open: column.kind != TRUTH,
        kind: column.kind.clone(),
        attributes,
    };
    let formula = formula.map_literals(|lit| moved[&lit.var()].lit(lit.is_positive()));
    let binding = Binding::plain(
        &formula,
        &coding.names(),
        0,
        coding.spans().map(link).collect(),
        header,
        target,
    );
    Ok(Binding { domain: coding.domain(), ..binding })
}
