//! Which column of a table gives each attribute of a formula.

mod index;
mod written;

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use self::index::Index;
use self::written::written;
use super::cell::{Style, Value};
use super::decode::{Decoder, Link};
use super::layout::{Header, listed};
use super::{Coding, Column, Kind, Model, Options, Target};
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

/// What a job asks of a table beyond the formula's values.
#[derive(Default)]
pub struct Needs {
    /// Whether to read the columns that the formula does not test, so that completions agree with them.
    pub every_column: bool,
    /// The classes of a list that comes with no coding.
    pub classes: Vec<String>,
}

pub struct Binding {
    pub formula: Formula,
    pub domain: Domain,
    pub names: Names,
    pub links: Vec<Link>,
    /// Columns that the formula does not test. A value that they do not know is no fault.
    pub spare: Vec<Link>,
    /// How labels are spelled, and their column if the table has it.
    pub target: Target,
    pub target_column: Option<usize>,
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
                    !Value::of(&cells[at]).is_text()
                        || Decoder::new(&column.kind, &[])
                            .find(&cells[at], &Style::default())
                            .is_some()
                };
                let is_data = !coding.columns.is_empty() && coding.columns.iter().all(holds_value);
                if is_data && !target { Some(false) } else { (named || target).then_some(true) }
            }
            Self::Declared { formula, names, .. } | Self::Written { formula, names } => {
                // A variable may be called 1 or yes, and a row of data still is no header.
                let is_no_cell = |name: &str| {
                    Value::of(name).truth().is_none() && Value::of(name) != Value::Missing
                };
                let tested = names.iter().any(|(_, name)| index.knows(name) && is_no_cell(name));
                let texts = cells.iter().filter(|text| Value::of(text).is_text()).count();
                let named = tested
                    || cells.iter().any(|name| names.find(name).is_some() && is_no_cell(name));
                let is_wide =
                    names.is_empty() && texts == cells.len() && texts >= formula.width().max(2);
                if named || is_wide { Some(true) } else { (texts == 0).then_some(false) }
            }
        }
    }

    pub(super) fn bind(
        self,
        header: &Header,
        options: &Options,
        style: &Style,
        needs: &Needs,
    ) -> Result<Binding, Cause> {
        let target =
            options.target.as_ref().map(|wanted| header.find("target", wanted)).transpose()?;
        let ignored = header.find_all("ignore", &options.ignore)?;
        let mut binding = match self {
            Self::Saved(model) => saved(model, header, target)?,
            Self::Declared { formula, names, width } => {
                declared(formula, names, width, header, target, &ignored)?
            }
            Self::Written { formula, names } => {
                written(formula, names, header, target, &ignored, style)?
            }
        };
        binding.links.retain(|link| !ignored.contains(&link.column));
        binding.target_column.take_if(|at| target.is_none() && ignored.contains(at));
        binding.spare.retain(|link| needs.every_column && !ignored.contains(&link.column));
        if let Some(last) =
            binding.spare.last().filter(|last| last.attributes.end > binding.domain.width())
        {
            binding.domain = Domain::boolean(last.attributes.end);
        }
        binding.names.truncate(binding.domain.width());
        if !needs.classes.is_empty() {
            (binding.target.classes, binding.target.others) = (needs.classes.clone(), true);
        }
        if let Some(positive) = &options.positive {
            if !binding.target.classes.is_empty() {
                return Err(Cause::Content(
                    "the rule names its classes, so it does not take the option `positive`".into(),
                ));
            }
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
        let target = Target {
            name,
            number,
            positive: "1".into(),
            negative: "0".into(),
            others: false,
            classes: Vec::new(),
        };
        Self {
            formula: formula.clone(),
            domain: Domain::boolean(width),
            names: names.clone(),
            links,
            spare: Vec::new(),
            target,
            target_column,
        }
    }
}

fn boolean(column: usize, attribute: Var) -> Link {
    Link::new(column, TRUTH, attribute.index()..attribute.number())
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
    let (tested, others): (Vec<_>, Vec<_>) = coding
        .spans()
        .partition(|(_, span)| span.clone().any(|attribute| used.contains(&attribute)));
    let link = |(column, attributes): (&Column, Range<usize>)| {
        let at = place(&column.name, column.number).ok_or_else(|| absent(&column.name, header))?;
        Ok(Link::new(at, column.kind.clone(), attributes))
    };
    let links = tested.into_iter().map(link).collect::<Result<_, Cause>>()?;
    let mut binding = Binding::plain(formula, &coding.names(), 0, links, header, target);
    (binding.domain, binding.spare) =
        (coding.domain(), others.into_iter().flat_map(link).collect());
    if let Some(known) = known {
        binding.target_column = target.or_else(|| place(&known.name, known.number));
        binding.target = known.clone();
    }
    Ok(binding)
}

/// The columns that are neither the target nor ignored nor the names of the rows; and the target.
fn in_order(
    header: &Header,
    target: Option<usize>,
    ignored: &[usize],
) -> (Vec<usize>, Option<usize>) {
    let columns = (usize::from(header.has_row_names())..header.names.len())
        .filter(|at| !ignored.contains(at));
    let target = target.or_else(|| header.named_target(columns.clone()));
    (columns.filter(|&at| Some(at) != target).collect(), target)
}

/// Attribute N from the Nth of those columns.
fn by_place(
    formula: &Formula,
    names: &Names,
    width: usize,
    header: &Header,
    target: Option<usize>,
    ignored: &[usize],
) -> Result<Binding, Cause> {
    let (columns, target) = in_order(header, target, ignored);
    if columns.len() < width {
        let found = columns.len();
        return Err(Cause::Content(format!(
            "the table has {found} attributes where the formula has {width}"
        )));
    }
    let used: FxHashSet<Var> = formula.literals().iter().map(|lit| lit.var()).collect();
    let links =
        Var::all(columns.len()).map(|attribute| boolean(columns[attribute.index()], attribute));
    let (links, spare) =
        links.partition(|link| used.contains(&Var::from_index(link.attributes.start)));
    let own: Names = columns.iter().map(|&at| &header.names[at]).collect();
    let names = if header.line.is_some() { &own } else { names };
    Ok(Binding { spare, ..Binding::plain(formula, names, width, links, header, target) })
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
