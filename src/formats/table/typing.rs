//! From the cells of a table to its typed columns: which is the target, and which are left out.

use itertools::Itertools;
use rayon::prelude::*;

use super::arff::Declaration;
use super::cell::Value;
use super::cells::{Cells, Spelling, Store};
use super::coding::{Coding, Column, Kind, Target};
use super::column::{Fault, Reason, Values};
use super::decode::{Level, Link, Reader};
use super::frame::{Cleaned, Frame, LeftOut, Table};
use super::layout::{Header, listed};
use super::record::{Record, Records};
use super::{Options, cell};
use crate::error::Cause;
use crate::logic::{Domain, Label, Sample};

/// What is known of a table once its text is read.
pub struct Untyped<'a> {
    pub header: &'a Header,
    pub records: &'a Records,
    pub last: &'a Record,
    pub rows: usize,
    pub options: &'a Options,
}

/// A target, its labels, and the line of its third value.
type Labelling = (Target, Vec<Option<Label>>, Option<u64>);

/// The columns that the options name.
struct Named {
    ignored: Vec<usize>,
    categorical: Vec<usize>,
    numeric: Vec<usize>,
}

impl Untyped<'_> {
    pub fn frame(&self, mut cells: Vec<Cells>) -> Result<Frame, Fault> {
        let Self { header, records, options, .. } = *self;
        let find =
            |option, wanted| header.find_all(option, wanted).map_err(|cause| (header.line, cause));
        let named = Named {
            ignored: find("ignore", &options.ignore)?,
            categorical: find("categorical", &options.categorical)?,
            numeric: find("numeric", &options.numeric)?,
        };
        if let Some(&at) = named.numeric.iter().find(|at| named.categorical.contains(at)) {
            let cause = format!(
                "the option `numeric` and the option `categorical` both name {:?}",
                header.names[at]
            );
            return Err((None, Cause::Content(cause)));
        }
        // A separator at the end of each row leaves a column with no name and no text.
        let is_padding = |at: usize, cells: &Cells| {
            header.typed[at].is_empty()
                && cells.spellings.iter().all(|spelling| spelling.text.is_none())
                && self.last.cells.get(at).is_none_or(|raw| raw.trim_ascii().is_empty())
        };
        let wanted = options
            .target
            .as_ref()
            .map(|wanted| header.find("target", wanted))
            .transpose()
            .map_err(|cause| (header.line, cause))?;
        let width = (0..cells.len())
            .rfind(|&at| wanted == Some(at) || !is_padding(at, &cells[at]))
            .unwrap_or(0)
            + 1;
        cells.truncate(width);

        let style = &records.style;
        let declarations = &records.declarations;
        let values: Vec<_> = cells
            .par_iter()
            .enumerate()
            .with_min_len(1 << 10)
            .map(|(at, cells)| Values::new(cells, declarations.get(at), style))
            .collect();
        let (target, mut roles) = self.roles(&values, &named, wanted)?;
        let used = (0..width).filter(|&at| at != target && roles[at] != Err(Reason::Ignored));
        used.filter_map(|at| values[at].undeclared(&header.names[at]))
            .min_by_key(|fault| fault.0)
            .map_or(Ok(()), Err)?;
        if !style.is_arff {
            self.refuse_totals(&values)?;
            refuse_remarks(&values, &cells, target, &named.categorical)?;
        }
        let mut outline = Table::from(Sample::dense(Domain::default()));
        let (target, labels, third_class) =
            self.target(&cells[target], target, &named, &mut outline.cleaned)?;
        let told = values
            .into_iter()
            .map(|values| {
                (values.first_word().map(|word| (word.text.clone(), word.line)), values.merged)
            })
            .collect_vec();

        let (mut columns, mut kept) = (Vec::new(), Vec::new());
        for (at, (mut cells, (word, merged))) in
            cells.into_iter().zip(told).enumerate().filter(|&(at, _)| at + 1 != target.number)
        {
            let name = header.names[at].clone();
            let kind = match std::mem::replace(&mut roles[at], Err(Reason::Ignored)) {
                Ok(kind) => kind,
                Err(reason) => {
                    outline.left_out.push(LeftOut {
                        column: name,
                        reason,
                        text: word.filter(|_| reason == Reason::Mixed),
                    });
                    continue;
                }
            };
            let is_missing = cells
                .spellings
                .iter()
                .map(|spelling| {
                    spelling.text.as_ref().is_none_or(|text| style.value(text).is_none())
                })
                .collect_vec();
            let missing = match kind {
                Kind::Numeric { .. } if let Some((line, cause)) = cells.mixed_marks(&name) => {
                    return Err((Some(line), cause));
                }
                Kind::Numeric { .. } => {
                    cells.measure(style).iter().filter(|number| number.is_nan()).count()
                }
                _ if is_missing.contains(&true) => {
                    cells.codes().filter(|&code| is_missing[code]).count()
                }
                _ => 0,
            };
            outline.cleaned.extend(cleaned(
                &name,
                missing,
                cells.spellings.iter().zip(is_missing),
                merged,
            ));
            columns.push(Column { name, number: at + 1, kind });
            kept.push(cells);
        }
        outline.notes.extend(
            records
                .weighted
                .map(|line| format!("the weights of rows, as on line {line}, are not used")),
        );
        let (missing, verbatim) = (options.missing.clone(), options.verbatim);
        outline.coding = Coding {
            header: header.line.is_some(),
            width,
            columns,
            target: Some(target),
            missing,
            verbatim,
        };
        Ok(Frame {
            file: records.name().to_owned(),
            style: style.clone(),
            cells: kept,
            labels,
            outline,
            third_class,
        })
    }

    /// The index of the target, and what each column is or why it is left out.
    fn roles(
        &self,
        values: &[Values<'_>],
        named: &Named,
        target: Option<usize>,
    ) -> Result<(usize, Vec<Result<Kind, Reason>>), Fault> {
        let header = self.header;
        let role = |at: usize, may_identify: bool| {
            let (values, is_categorical, is_numeric) =
                (&values[at], named.categorical.contains(&at), named.numeric.contains(&at));
            let is_index = at == 0
                && header.has_row_names()
                && values.entries.len() == self.rows
                && self.rows > 2;
            if named.ignored.contains(&at) {
                Err(Reason::Ignored)
            } else if may_identify
                && !is_categorical
                && !is_numeric
                && (is_index || values.is_identifier(&header.typed[at], at == 0))
            {
                Err(Reason::Identifier)
            } else if is_numeric || !is_categorical && values.is_measured() {
                values
                    .first_word()
                    .map_or(Ok(Kind::Numeric { cuts: Vec::new() }), |_| Err(Reason::Mixed))
            } else if values.has_too_many() {
                Err(Reason::TooManyValues)
            } else {
                Ok(values.kind())
            }
        };
        let mut roles = (0..values.len()).map(|at| role(at, true)).collect_vec();
        let candidates = roles
            .iter()
            .positions(|role| !matches!(role, Err(Reason::Identifier | Reason::Ignored)));
        let none = || {
            Cause::Content("every column is an identifier or ignored; name the target with the option `target`".into())
        };
        let target = target
            .or_else(|| header.named_target(candidates.clone()))
            .or(candidates.clone().next_back());
        let target = target.ok_or_else(|| (header.line, none()))?;

        // Numbers that count up are data after all, where the table has no other.
        if values.len() == 2
            && !header.typed[1 - target].to_lowercase().ends_with("id")
            && let numeric @ Ok(Kind::Numeric { .. }) = role(1 - target, false)
        {
            roles[1 - target] = numeric;
        }
        for &at in named
            .numeric
            .iter()
            .filter(|&&at| at != target && roles.get(at) == Some(&Err(Reason::Mixed)))
        {
            if let Some(word) = values[at].first_word()
                && let Some(cause) =
                    Declaration::Numeric.rules_out(&header.names[at], &word.text, None)
            {
                return Err((Some(word.line), cause));
            }
        }
        Ok((target, roles))
    }

    /// The column `at` as the target.
    fn target(
        &self,
        cells: &Cells,
        at: usize,
        named: &Named,
        report: &mut Vec<Cleaned>,
    ) -> Result<Labelling, Fault> {
        let (name, style, declaration) = (
            &self.header.names[at],
            self.records.style.for_target(),
            self.records.declarations.get(at),
        );
        let typed = Values::new(cells, declaration, &style);
        typed.undeclared(name).map_or(Ok(()), Err)?;
        if let (Store::Numbers(_), Some(word)) = (&cells.store, typed.first_word()) {
            let cause = format!(
                "the target {name:?} has many numbers, and {:?}; name another column with the option `target`, or take all for classes with the option `categorical`",
                word.text
            );
            return Err((Some(word.line), Cause::Content(cause)));
        }
        let third = typed
            .entries
            .iter()
            .map(|entry| entry.line)
            .sorted()
            .nth(2)
            .filter(|&line| line < u64::MAX);
        let respelt = cells.respelt(&style);
        let mut values =
            respelt.as_ref().map_or(typed, |cells| Values::new(cells, declaration, &style));
        let cells = respelt.as_ref().unwrap_or(cells);
        // Two classes make a Boolean target, whatever others are declared.
        if values.entries.iter().filter(|entry| entry.line < u64::MAX).count() == 2 {
            values.entries.retain(|entry| entry.line < u64::MAX);
        }
        let target = values
            .target(name, at + 1, self.options.positive.as_deref(), named.categorical.contains(&at))
            .map_err(|cause| (None, cause))?;

        // Under `positive`, the spelling of another class must not be folded into it.
        let declared = declaration.map_or(&[][..], Declaration::values);
        let mut reader = Reader::new(Link::of_target(at, &target), style.clone(), declared);
        let is_missing =
            reader.catch_up(cells).map(|(_, level)| level == Level::Missing).collect_vec();
        let labels = reader.labels(cells);
        let missing = labels.iter().filter(|label| label.is_none()).count();
        let told = cleaned(name, missing, cells.spellings.iter().zip(is_missing), values.merged);
        report.extend(told.filter(|told| !told.markers.is_empty() || !told.merged.is_empty()));
        Ok((target, labels, third))
    }

    /// Refuses a last row of totals, which would change what its columns are.
    fn refuse_totals(&self, values: &[Values<'_>]) -> Result<(), Fault> {
        let line = self.last.line;
        if let Some((at, text)) =
            self.last.texts().into_iter().find_position(|text| !text.is_empty())
            && ["total", "totals", "grand total", "sum"]
                .contains(&cell::folded(&text).trim_end_matches(':'))
            && !values[at].entries.iter().any(|entry| entry.text == text && entry.line < line)
        {
            return Err((
                Some(line),
                Cause::Content(format!("the row {text:?} holds totals, not data; remove it")),
            ));
        }
        Ok(())
    }
}

/// What there is to tell of a column, given which of its spellings are missing.
fn cleaned<'a>(
    name: &str,
    missing: usize,
    spellings: impl Iterator<Item = (&'a Spelling, bool)>,
    merged: Vec<Vec<String>>,
) -> Option<Cleaned> {
    let markers = spellings.filter_map(|(spelling, is_missing)| {
        spelling.text.clone().filter(|text| is_missing && text != "*")
    });
    (missing > 0 || !merged.is_empty()).then(|| Cleaned {
        column: name.to_owned(),
        missing,
        markers: markers.unique().collect(),
        merged,
    })
}

/// The row in which a column has `text`, if there is just one.
fn only_row(cells: &Cells, text: &str) -> Option<usize> {
    let is_it = |code: usize| cells.spellings[code].text.as_deref() == Some(text);
    match &cells.store {
        Store::Numbers(numbers) => {
            numbers.iter().positions(|number| number.is_nan()).exactly_one().ok()
        }
        _ => cells.codes().positions(is_it).exactly_one().ok(),
    }
}

/// Refuses a row of units or of names: one with no usual label, and with the only text in a
/// numeric column, or in several of codes or truth values.
fn refuse_remarks(
    values: &[Values<'_>],
    cells: &[Cells],
    target: usize,
    kept: &[usize],
) -> Result<(), Fault> {
    let strays = values.iter().enumerate().filter(|(at, _)| !kept.contains(at));
    let strays = strays.filter_map(|(at, column)| Some((at, column.stray()?)));
    let by_line = strays.into_group_map_by(|(_, entry)| entry.line).into_iter();
    for (line, found) in by_line
        .filter(|(_, found)| found.len() > 1 || values[found[0].0].is_measured())
        .sorted_by_key(|&(line, _)| line)
    {
        let rows = found.iter().map(|(at, entry)| only_row(&cells[*at], &entry.text));
        let Some(rows) = rows.collect::<Option<Vec<usize>>>() else { continue };
        let label = cells[target]
            .codes()
            .nth(rows[0])
            .and_then(|code| cells[target].spellings[code].text.as_deref())
            .unwrap_or_default();
        let is_odd = values[target].entries.len() > 2 && only_row(&cells[target], label).is_some();
        if is_odd || Value::of(label) == Value::Missing {
            let texts = listed(&found.iter().map(|(_, entry)| &entry.text).collect_vec());
            let cause = format!(
                "the row has {texts} where the others have numbers or truth values; remove it if it holds \
                 units or names, or else use the option `missing` or the option `categorical`"
            );
            return Err((Some(line), Cause::Content(cause)));
        }
    }
    Ok(())
}
