//! `verify --explain`: one instance, step by step.

use std::io::Write;

use console::style;
use itertools::Itertools;

use crate::cli::output;
use crate::error::Result;
use crate::formats::{Input, Names, text};
use crate::logic::{Cnf, Formula, Sample, Var};
use crate::reduce::SatReduction;
use crate::verify::{Learned, Report, Status, Verifier};
use crate::words::{counted, printable};

/// Larger instances are told without their rows and formulas, which would fill many screens.
const MOST_COLUMNS: usize = 40;
const MOST_ROWS: usize = 160;

pub fn write(
    out: &mut impl Write,
    input: &Input,
    cnf: &Cnf,
    verifier: &Verifier,
    report: &Report,
) -> Result<()> {
    let (variables, clauses) =
        (counted(cnf.variables(), "variable"), counted(cnf.clauses().len(), "clause"));
    writeln!(out, "{}: {variables}, {clauses}", style(input).bold())?;
    let small = cnf.variables() <= MOST_COLUMNS && cnf.clauses().len() <= MOST_ROWS;
    if small {
        writeln!(
            out,
            "  {}",
            text::display(&Formula::Cnf { clauses: cnf.clauses().clone() }, &Names::default())
        )?;
    }
    match (&report.model, report.status) {
        (Some(model), _) if small => {
            writeln!(out, "The solver finds the model {}.", model.lits().join(" "))?
        }
        (Some(_), _) => writeln!(out, "The solver finds a model.")?,
        (None, Status::Unsat) => writeln!(out, "The solver finds no model.")?,
        (None, _) => writeln!(out, "The solver gives no answer.")?,
    }
    let compacted = cnf.compacted();
    let cnf = compacted.as_ref().map_or(cnf, |(few, _)| few);
    if compacted.is_some() {
        writeln!(
            out,
            "The reductions get only the {} in use.",
            counted(cnf.variables(), "variable")
        )?;
    }
    for (reduction, learned) in verifier.reductions.iter().zip(&report.reductions) {
        if learned.consistent.is_some() {
            write_reduction(out, cnf, &**reduction, learned, report, compacted.is_some())?;
        }
    }
    writeln!(out, "\nVerdict: {}", super::listing::verdict(report))?;
    report
        .causes
        .iter()
        .try_for_each(|cause| writeln!(out, "  {}", printable(&output::with_flags(cause))))?;
    Ok(writeln!(out)?)
}

fn write_reduction(
    out: &mut impl Write,
    cnf: &Cnf,
    reduction: &dyn SatReduction,
    learned: &Learned,
    report: &Report,
    is_renumbered: bool,
) -> Result<()> {
    let rows = reduction.rows(cnf)?;
    let size = format!("{} of {}", counted(rows.len(), "row"), counted(rows.width(), "column"));
    writeln!(out, "\n{}: {size}", style(reduction.class()).bold())?;
    let small = !is_renumbered && rows.width() <= MOST_COLUMNS && rows.len() <= MOST_ROWS;
    let witness =
        report.model.as_ref().filter(|_| small).map(|model| reduction.witness(cnf, model));
    let names: Names = Var::all(rows.width().min(MOST_COLUMNS))
        .map(|column| reduction.column_name(column))
        .collect();
    if small {
        write_rows(out, cnf, &rows, witness.as_ref().map(|witness| &witness.examples), &names)?;
    } else {
        writeln!(out, "  They are not shown here; `autodidact reduce` prints a formula's rows.")?;
    }
    match learned.hypothesis.as_ref().zip(learned.assignment.as_ref()) {
        Some((hypothesis, assignment)) if small => {
            writeln!(
                out,
                "  From the rows alone the learner finds  {}",
                text::display(hypothesis, &names)
            )?;
            writeln!(
                out,
                "  It lifts to  {}  which satisfies every clause.",
                assignment.iter().join(" ")
            )?;
        }
        Some(_) => writeln!(
            out,
            "  From the rows alone the learner finds a hypothesis, which lifts to a model."
        )?,
        None if learned.consistent == Some(true) => {
            writeln!(out, "  The learner's hypothesis fails a check.")?
        }
        None => writeln!(out, "  From the rows alone the learner finds that no hypothesis fits.")?,
    }
    if let Some(witness) = witness {
        writeln!(
            out,
            "  The solver's model gives the examples above and their concept  {}",
            text::display(&witness.concept, &names)
        )?;
    }
    Ok(())
}

fn write_rows(
    out: &mut impl Write,
    cnf: &Cnf,
    rows: &Sample,
    examples: Option<&Sample>,
    names: &Names,
) -> std::io::Result<()> {
    let columns = names.iter().map(|(_, name)| name).chain([
        "label",
        "from",
        if examples.is_some() { "masks" } else { "" },
    ]);
    let mut table = vec![[""].into_iter().chain(columns).map(str::to_owned).collect_vec()];
    // Every reduction ends with a row for each clause.
    let first_clause = rows.len() - cnf.clauses().len();
    for (index, (row, label)) in rows.iter().enumerate() {
        let from = index
            .checked_sub(first_clause)
            .map(|clause| format!("({})", cnf.clauses()[clause].iter().join(" | ")));
        let cells = row.cells().chain([label]).map(|cell| cell.to_string());
        let example = examples.map(|examples| examples.row(index).to_string());
        table.push(
            [String::new()]
                .into_iter()
                .chain(cells)
                .chain([from.unwrap_or_default()])
                .chain(example)
                .collect(),
        );
    }
    output::table(out, &"<".repeat(rows.width() + 4), &table)
}
