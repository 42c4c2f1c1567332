//! Observations as text: `.obs`, sparse and cubes. Tables are read by [`table`](super::table).

mod cubes;
mod obs;
mod reader;
mod sparse;
mod writer;

use std::str::FromStr;

pub(crate) use reader::{Reader, Width};
pub use writer::write;
pub(crate) use writer::{write_header, write_rows};

use super::{Cause, Input, ReadError, Source};
use crate::error::{Error, Result};
use crate::logic::{Domain, Sample, ShapeError, Truth, bits};

/// The formats of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `01*|1`
    Obs,
    /// `2 3*|1` under the header `p sparse 1 WIDTH`: the cells that are not 0.
    Sparse,
    /// `a -1 2 0`: the cells that are shown.
    Cubes,
    /// A table with commas, or another separator that its first rows show.
    Csv,
    /// A table with tabs.
    Tsv,
    /// A Weka table.
    Arff,
}

impl Format {
    /// The format of the extension. Standard input and any other extension are `.obs`.
    pub fn of(input: &Input) -> Self {
        input.extension().parse().unwrap_or(Self::Obs)
    }

    /// Whether [`table`](super::table) reads this format, and [`read`] does not.
    pub fn is_table(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv | Self::Arff)
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "obs" => Ok(Self::Obs),
            "sparse" => Ok(Self::Sparse),
            "cubes" | "icnf" => Ok(Self::Cubes),
            "csv" | "data" => Ok(Self::Csv),
            "tsv" => Ok(Self::Tsv),
            "arff" => Ok(Self::Arff),
            _ => Err(Error::unknown(
                "row format",
                name,
                ["obs", "sparse", "cubes", "csv", "tsv", "arff"],
            )),
        }
    }
}

/// Reads all the rows. Sparse text gives a sparse sample; cubes end at their highest variable.
///
/// ```
/// use autodidact::formats::Source;
/// use autodidact::formats::rows::{Format, read};
///
/// let sample = read(Source::from_text("example", "p sparse 1 4\n2 3*|1\n"), Format::Sparse)?;
/// assert_eq!(sample.to_string(), "01*0|1\n");
/// # Ok::<(), autodidact::formats::ReadError>(())
/// ```
///
/// # Errors
/// If a line is not a row, the rows differ in width, or `format` is a table's.
pub fn read(source: Source, format: Format) -> Result<Sample, ReadError> {
    if format == Format::Cubes {
        return cubes::read(source);
    }
    let mut reader = Reader::new(source, format, Width::AtLeast(0));
    let sample = reader.batch(usize::MAX)?;
    // A fault waits behind the rows before it.
    reader.batch(1)?;
    Ok(sample.unwrap_or_else(|| Sample::dense(Domain::boolean(reader.width().unwrap_or(0)))))
}

/// Dense rows as they are parsed.
#[derive(Default)]
struct Words {
    ones: Vec<u64>,
    masked: Vec<u64>,
    labels: Vec<Truth>,
}

impl Words {
    /// Drops the words that belong to no finished row.
    fn trim(&mut self, width: usize) {
        let words = self.labels.len() * bits::words_for(width);
        self.ones.truncate(words);
        self.masked.truncate(words);
    }

    fn into_sample(mut self, width: usize) -> Sample {
        self.trim(width);
        Sample::from_words(Domain::boolean(width), self.ones, self.masked, self.labels)
    }
}

/// A line's cells and label, without its comment; `None` if nothing is left.
fn split_label(line: &[u8]) -> Result<Option<(&[u8], Truth)>, Cause> {
    let line = line[..memchr::memchr(b'#', line).unwrap_or(line.len())].trim_ascii();
    let Some(bar) = memchr::memchr(b'|', line) else {
        return Ok((!line.is_empty()).then_some((line, Truth::Star)));
    };
    let label = match line[bar + 1..].trim_ascii() {
        &[byte] if let Some(label) = Truth::from_byte(byte) => label,
        other => return Err(ShapeError::Label(excerpt(other)).into()),
    };
    Ok(Some((&line[..bar], label)))
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

/// The value of decimal digits, which stops growing at `i64::MAX`.
fn number(digits: &[u8]) -> Option<i64> {
    let append = |number: i64, digit: &u8| {
        let value = || number.saturating_mul(10).saturating_add((digit - b'0').into());
        digit.is_ascii_digit().then(value)
    };
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}

/// The start of `text`, for a message.
fn excerpt(text: &[u8]) -> String {
    String::from_utf8_lossy(&text[..text.len().min(40)]).into_owned()
}
