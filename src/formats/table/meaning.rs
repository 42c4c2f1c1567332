//! What the cells of a column do to its attributes.

use std::ops::Range;

use itertools::Itertools;

use super::cell::Value;
use super::coding::Decoder;
use super::layout::listed;
use super::record::RawCell;
use super::spellings::Spellings;
use super::{Kind, Target, cell};
use crate::logic::Truth;

/// A column, by index, and the attributes that it gives.
pub struct Link {
    pub column: usize,
    pub kind: Kind,
    pub attributes: Range<usize>,
    /// Whether the last attribute stands for every value that is not listed.
    pub open: bool,
}

/// What a cell does to the attributes of its column.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Missing,
    Zeros,
    One(usize),
    /// A value that the column did not have when the hypothesis was learned.
    Unknown,
}

impl Meaning {
    /// What `text` means in the column of the labels.
    pub fn of_label(target: &Target, text: &str) -> Self {
        match Value::of(text) {
            Value::Missing => Self::Missing,
            value => target
                .label(&value)
                .map_or(Self::Unknown, |label| if label { Self::One(0) } else { Self::Zeros }),
        }
    }

    #[inline]
    pub fn label(self) -> Option<Truth> {
        match self {
            Self::Missing => Some(Truth::Star),
            Self::Zeros => Some(Truth::Zero),
            Self::One(_) => Some(Truth::One),
            Self::Unknown => None,
        }
    }
}

/// Works out what the cells of a linked column mean.
pub struct CellDecoder {
    decoder: Decoder,
    /// The number that stands for false. With both -1 and 0 in a column, one means something else.
    zero: Option<f64>,
}

impl CellDecoder {
    pub fn new(link: &Link) -> Self {
        let zero = match &link.kind {
            Kind::Boolean { zero: Some(zero), .. } => Value::of(zero).number(),
            _ => None,
        };
        Self { decoder: link.kind.decoder(), zero }
    }

    pub fn meaning(&mut self, link: &Link, text: &str, markers: &[Value]) -> Meaning {
        let value = Value::unless_marker(text, markers);
        let synonym = || self.decoder.synonym(&value).filter(|_| link.open);
        match (self.decoder.index(&value).or_else(synonym), &link.kind) {
            _ if value == Value::Missing => Meaning::Missing,
            (Some(0), Kind::Boolean { .. }) => match value.number() {
                Some(number) if *self.zero.get_or_insert(number) != number => Meaning::Unknown,
                _ => Meaning::Zeros,
            },
            (Some(_), Kind::Boolean { .. }) => Meaning::One(link.attributes.start),
            (Some(index), _) => Meaning::One(link.attributes.start + index),
            (None, _) if link.open => Meaning::One(link.attributes.end - 1),
            (None, _) => Meaning::Unknown,
        }
    }
}

/// The meanings of a column's cells, each worked out once.
pub struct Memo {
    spellings: Spellings,
    meanings: Vec<Meaning>,
}

impl Memo {
    pub fn new() -> Self {
        Self { spellings: Spellings::new(), meanings: Vec::new() }
    }

    #[inline]
    pub fn get(
        &mut self,
        raw: RawCell<'_>,
        line: u64,
        work_out: impl FnOnce(&str) -> Meaning,
    ) -> Meaning {
        let code = usize::from(self.spellings.code(raw, line));
        self.meanings.get(code).copied().unwrap_or_else(|| {
            let meaning = work_out(&cell::text(raw.bytes()));
            if code < self.spellings.texts.len() {
                self.meanings.push(meaning);
            }
            meaning
        })
    }
}

/// A linked column as it is read.
pub struct Reader {
    decoder: CellDecoder,
    memo: Memo,
}

impl Reader {
    pub fn new(link: &Link) -> Self {
        Self { decoder: CellDecoder::new(link), memo: Memo::new() }
    }

    #[inline]
    pub fn read(&mut self, link: &Link, raw: RawCell<'_>, line: u64, markers: &[Value]) -> Meaning {
        self.memo.get(raw, line, |text| self.decoder.meaning(link, text, markers))
    }

    /// The words for 0 and 1 in a Boolean column.
    pub fn spellings(&self, link: &Link) -> Option<[String; 2]> {
        let Kind::Boolean { zero, one } = &link.kind else { return None };
        Some(Kind::spellings(&zero.clone().or(self.decoder.zero.map(|zero| zero.to_string())), one))
    }

    /// What a user should know of the values that came, or never came.
    pub fn note(&self, link: &Link) -> Option<String> {
        let Memo { spellings, meanings } = &self.memo;
        let Kind::Categorical { values } = &link.kind else { return None };
        if link.open {
            let tested = values.iter().zip(link.attributes.clone()).dropping_back(1);
            let absent =
                tested.filter(|&(_, attribute)| !meanings.contains(&Meaning::One(attribute)));
            let absent = absent.map(|(value, _)| value).collect_vec();
            let is_sure = !absent.is_empty() && !spellings.overflowed;
            return is_sure
                .then(|| format!("never has {}, which the formula tests for", listed(&absent)));
        }
        let unknown = spellings
            .texts
            .iter()
            .zip(meanings)
            .filter(|(_, meaning)| **meaning == Meaning::Unknown);
        let (texts, lines): (Vec<&String>, Vec<&u64>) =
            unknown.map(|((text, line), _)| (text, line)).unzip();
        let (texts, line) = (listed(&texts), lines.first()?);
        Some(format!(
            "has {texts} (from line {line}), which the hypothesis never saw; no test for another value holds there"
        ))
    }
}
