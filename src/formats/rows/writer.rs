//! Samples as text.

use std::io;
use std::io::Write;

use itertools::Itertools;

use super::{Format, sparse};
use crate::logic::{Row, Sample, Truth, Var};

/// Writes `sample`. A table has the columns `x1`, …, `xn` and `label`.
///
/// # Errors
/// If writing fails.
pub fn write(out: &mut (impl Write + ?Sized), sample: &Sample, format: Format) -> io::Result<()> {
    write_header(out, sample.width(), format)?;
    write_rows(out, sample, format)
}

pub fn write_header(
    out: &mut (impl Write + ?Sized),
    width: usize,
    format: Format,
) -> io::Result<()> {
    let names = || Var::all(width).map(|var| var.to_string()).chain(["label".into()]);
    match format {
        Format::Obs | Format::Cubes => {}
        Format::Sparse => writeln!(out, "p sparse {} {}", sparse::VERSION, width)?,
        Format::Csv => writeln!(out, "{}", names().format(","))?,
        Format::Tsv => writeln!(out, "{}", names().format("\t"))?,
        Format::Arff => {
            writeln!(out, "@relation sample")?;
            names().try_for_each(|name| writeln!(out, "@attribute {name} {{0,1}}"))?;
            writeln!(out, "@data")?;
        }
    }
    Ok(())
}

pub fn write_rows(
    out: &mut (impl Write + ?Sized),
    sample: &Sample,
    format: Format,
) -> io::Result<()> {
    let mut line = Vec::new();
    for (row, label) in sample.iter() {
        line.clear();
        match format {
            Format::Obs => spell(row, b"0", &mut line),
            Format::Csv | Format::Arff => spell(row, b"0,", &mut line),
            Format::Tsv => spell(row, b"0\t", &mut line),
            Format::Sparse => {
                let ones = row.ones.iter().map(|one| (one, &b" "[..]));
                for (var, mark) in ones.merge(row.masked.iter().map(|star| (star, &b"* "[..]))) {
                    push_number(var.number(), &mut line);
                    line.extend_from_slice(mark);
                }
                line.pop();
            }
            Format::Cubes => {
                line.extend_from_slice(b"a ");
                for lit in row.shown() {
                    line.extend((!lit.is_positive()).then_some(b'-'));
                    push_number(lit.var().number(), &mut line);
                    line.push(b' ');
                }
                line.push(b'0');
            }
        }
        if format.is_table() {
            line.push(label.to_byte());
        } else if format != Format::Cubes || label != Truth::Star {
            line.extend([b'|', label.to_byte()]);
        }
        if format == Format::Arff {
            line.iter_mut().filter(|byte| **byte == b'*').for_each(|byte| *byte = b'?');
        }
        line.push(b'\n');
        out.write_all(&line)?;
    }
    Ok(())
}

/// Fills `line` with every cell, each spaced like `zero`.
fn spell(row: Row<'_>, zero: &[u8], line: &mut Vec<u8>) {
    *line = zero.repeat(row.width);
    row.ones.iter().for_each(|one| line[one.index() * zero.len()] = b'1');
    row.masked.iter().for_each(|star| line[star.index() * zero.len()] = b'*');
}

/// `write!` takes several times as long, and a reduction has millions of numbers.
fn push_number(number: usize, line: &mut Vec<u8>) {
    line.extend_from_slice(number.format_into(&mut core::fmt::NumBuffer::new()).as_bytes());
}
