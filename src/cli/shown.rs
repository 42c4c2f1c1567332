//! Rows and hypotheses as people are told of them.

use std::io;
use std::io::Write;

use itertools::Itertools;

use super::data::scored;
use super::output;
use crate::formats::table::{Cleaned, Table};
use crate::formats::text;
use crate::jobs::{Rule, Support, rule};
use crate::logic::{Formula, Hypothesis, Lit};
use crate::words::{counted, printable};

/// A longer formula gets a line for each term or clause.
const LINE_WIDTH: usize = 72;

/// The most classes or columns that one line names. JSON has them all.
const NAMED: usize = 30;

pub struct Shown<'a>(pub &'a Table);

/// Writes a line of `items` after `title`, unless there are none.
fn line(out: &mut impl Write, title: &str, items: impl Iterator<Item = String>) -> io::Result<()> {
    match &items.collect_vec()[..] {
        [] => Ok(()),
        items => writeln!(out, "{title}: {}", some(items)),
    }
}

fn some(items: &[String]) -> String {
    let more = if items.len() > NAMED {
        format!(" and {} more", items.len() - NAMED)
    } else {
        String::new()
    };
    items.iter().take(NAMED).map(|item| printable(item)).join(", ") + &more
}

/// A share as a percentage that is 0 or 100 only if it is exactly that.
pub fn percent(part: usize, whole: usize) -> String {
    let share = 100.0 * part as f64 / whole.max(1) as f64;
    format!("{:.1}%", if part == 0 || part == whole { share } else { share.clamp(0.1, 99.9) })
}

impl Shown<'_> {
    /// Says how the rows were read.
    pub fn describe(&self, out: &mut impl Write) -> io::Result<()> {
        let Table { sample, coding, left_out, cleaned, notes, .. } = self.0;
        let unlabelled = self.0.labels().iter().filter(|label| label.is_none()).count();
        write!(out, "{}", counted(sample.len(), "row"))?;
        if unlabelled > 0 {
            write!(out, " ({unlabelled} without a label)")?;
        }
        let (attributes, columns) =
            (counted(sample.width(), "attribute"), counted(coding.columns.len(), "column"));
        match (sample.domain().categories().len(), coding.numeric().0) {
            (0, 0) => write!(out, ", {attributes}"),
            (categorical, 0) => {
                write!(out, ", {attributes} from {columns} ({categorical} categorical)")
            }
            (0, numeric) => write!(out, ", {columns} ({numeric} numeric)"),
            (categorical, numeric) => {
                write!(out, ", {columns} ({categorical} categorical, {numeric} numeric)")
            }
        }?;
        let Some(target) = &coding.target else { return writeln!(out) };
        writeln!(out, "{}", if coding.header { "" } else { "; no header, so column N is cN" })?;

        write!(out, "target: {}", printable(&target.name))?;
        match (&target.classes[..], &*target.positive, &*target.negative) {
            ([], "1", "0") => writeln!(out),
            ([], one, zero) => {
                writeln!(out, " (1 is {}, 0 is {})", printable(one), printable(zero))
            }
            (classes, ..) => writeln!(out, " ({} classes: {})", classes.len(), some(classes)),
        }?;
        line(out, "left out", left_out.iter().map(ToString::to_string))?;
        let missing = |Cleaned { column, missing, markers, .. }: &Cleaned| match &markers[..] {
            [] => format!("{column} {missing}"),
            _ => format!("{column} {missing} ({})", markers.join(", ")),
        };
        // Those with a marker that could be a value come first, so that they are never cut off.
        let gaps = cleaned
            .iter()
            .filter(|column| column.missing > 0)
            .sorted_by_key(|column| column.markers.is_empty());
        line(out, "missing cells", gaps.map(missing))?;
        let merged = cleaned.iter().flat_map(|Cleaned { column, merged, .. }| {
            merged.iter().map(move |texts| format!("{} in {column}", texts.join(" = ")))
        });
        line(out, "merged (--verbatim keeps them apart)", merged)?;
        line(out, "note", notes.iter().map(output::with_flags))
    }

    /// Prints a hypothesis, in a form that reads back as a text formula, and its score.
    pub fn print(&self, out: &mut impl Write, rule: &Rule, support: &[Support]) -> io::Result<()> {
        let fares = |Support { support, correct, .. }: &Support| match support {
            0 => [counted(0, "row"), String::new()],
            _ => [
                format!("{},", counted(*support, "row")),
                format!("{} right", percent(*correct, *support)),
            ],
        };
        let words = self.0.coding.words();
        // A decision of 0 or 1 gets the table's word for it.
        let word = |label: usize| {
            Some(printable(&words[label]).into_owned())
                .filter(|word| words.len() == 2 && *word != label.to_string())
        };
        let remark = |word: Option<String>, support: Option<&Support>| {
            let start = (word.is_some() || support.is_some())
                .then(|| format!("# {}", word.unwrap_or_default()).trim_end().to_owned());
            start.into_iter().chain(support.into_iter().flat_map(fares)).collect_vec()
        };

        writeln!(out)?;
        if let Some(list) = rule.list() {
            let labels = list.rules.iter().map(|rule| rule.then).chain([list.default]);
            let lines = rule::lines(&list, &self.0.coding).into_iter().zip(labels).enumerate();
            let lines = lines.map(|(at, (text, label))| {
                [String::new(), text]
                    .into_iter()
                    .chain(remark(word(label.into()), support.get(at)))
                    .collect()
            });
            output::table(out, "<<<>>", &lines.collect_vec())?;
        } else if let Hypothesis::Formula(formula) = &rule.hypothesis {
            self.parts(formula).iter().try_for_each(|line| writeln!(out, "  {line}"))?;
            let side = |(label, support): (usize, _)| {
                [String::new()]
                    .into_iter()
                    .chain(remark(word(label).or(Some(label.to_string())), Some(support)))
                    .collect()
            };
            output::table(out, "<<>>", &[1, 0].into_iter().zip(support).map(side).collect_vec())?;
        }
        writeln!(out, "\nsize {}: {}", rule.size, scored(&rule.score))
    }

    /// The lines of a formula that is no list.
    fn parts(&self, formula: &Formula) -> Vec<String> {
        let (worded, names) = self.0.coding.worded(formula);
        let whole = text::display(&worded, &names).to_string();
        let clause = |clause: &[Lit]| {
            text::display(&Formula::cnf([clause.iter().copied()]), &names).to_string()
        };
        let joined = |sign: &str, parts: Vec<String>| {
            let signs = [" "].into_iter().chain(std::iter::repeat(sign));
            parts.iter().zip(signs).map(|(part, sign)| format!("{sign} ({part})")).collect()
        };
        match &worded {
            _ if whole.len() <= LINE_WIDTH => vec![whole],
            Formula::Dnf { terms } if terms.len() > 1 => {
                joined("|", terms.iter().map(|term| text::term(term, &names)).collect())
            }
            Formula::Cnf { clauses } if clauses.len() > 1 => {
                joined("&", clauses.iter().map(clause).collect())
            }
            _ => vec![whole],
        }
    }
}
