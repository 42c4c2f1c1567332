//! From cells to attributes and labels: the one way, for a whole table and for a batch.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cell::{Style, Value};
use super::cells::{Cells, Spelling, Store};
use super::coding::{Kind, Target};
use crate::logic::{Domain, Label, Sample, Truth, bits};

/// The rows that are encoded together, a column at a time, while their words stay in the cache.
const BLOCK_ROWS: usize = 1 << 10;

/// What a cell is to its column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Missing,
    /// The place among the values, or the number of cuts below it.
    At(usize),
    /// A value that the column did not have when the hypothesis was learned.
    Unknown,
}

/// Finds a value among those of a [`Kind`].
pub struct Decoder {
    exact: FxHashMap<String, usize>,
    /// `None` where a spelling fits several.
    folded: FxHashMap<Value, Option<usize>>,
    /// The place of false, if any spelling of false and true will do.
    false_at: Option<usize>,
    /// The number that stands for false. With both -1 and 0 in a column, one means something else.
    pub zero: Option<f64>,
}

impl Decoder {
    /// A value that the table has `declared` is found in that spelling only.
    pub fn new(kind: &Kind, declared: &[String]) -> Self {
        let (texts, declared) = (kind.values(), declared.iter().collect::<FxHashSet<_>>());
        let values = texts.iter().map(|text| Value::of(text)).collect_vec();
        let mut folded = FxHashMap::default();
        for (at, value) in values
            .iter()
            .enumerate()
            .filter(|&(at, value)| *value != Value::Missing && !declared.contains(&texts[at]))
        {
            folded.entry(value.clone()).and_modify(|known| *known = None).or_insert(Some(at));
        }
        let truths = values.iter().map(Value::truth).collect_tuple();
        let false_at = match (kind, truths) {
            (Kind::Boolean { .. }, Some((Some(first), Some(second))))
                if first != second && super::cell::are_truth_values(values.iter()) =>
            {
                Some(usize::from(first))
            }
            _ => None,
        };
        let zero = if let Kind::Boolean { zero: Some(zero), .. } = kind {
            Value::of(zero).number()
        } else {
            None
        };
        Self { exact: texts.into_iter().zip(0..).collect(), folded, false_at, zero }
    }

    /// The place of the value that `text` spells.
    pub fn find(&self, text: &str, style: &Style) -> Option<usize> {
        let value = Value::of(text);
        let by_truth = || Some(self.false_at? ^ usize::from(value.truth()?));
        let folded = || self.folded.get(&value).copied().flatten().filter(|_| !style.is_verbatim);
        self.exact.get(text).copied().or_else(by_truth).or_else(folded)
    }

    /// The place of another spelling of the same truth value. Two initials may be codes, and never match.
    fn synonym(&self, value: &Value) -> Option<usize> {
        let is_initial = |value: &Value| matches!(value, Value::Word(word) if word.len() == 1);
        let are_alike = |known: &Value| {
            known.truth() == value.truth()
                && !(is_initial(known) && is_initial(value))
                && known.number().zip(value.number()).is_none()
        };
        value.truth()?;
        self.folded.iter().filter(|(known, _)| are_alike(known)).filter_map(|(_, at)| *at).min()
    }
}

/// A column, by index, and the attributes that it gives.
#[derive(Clone)]
pub struct Link {
    pub column: usize,
    pub kind: Kind,
    pub attributes: Range<usize>,
    /// The level of every value that is not listed, if they have one.
    pub others: Option<usize>,
}

impl Link {
    pub fn new(column: usize, kind: Kind, attributes: Range<usize>) -> Self {
        Self { column, kind, attributes, others: None }
    }

    /// The link whose levels are the labels of `target`.
    pub fn of_target(column: usize, target: &Target) -> Self {
        let kind = match &target.classes[..] {
            [] => Kind::Boolean {
                zero: Some(target.negative.clone()),
                one: Some(target.positive.clone()),
            },
            classes => Kind::Categorical { values: classes.to_vec() },
        };
        Self {
            others: target.others.then_some(target.classes.len()),
            ..Self::new(column, kind, 0..0)
        }
    }
}

/// A link with the level of each spelling so far.
pub struct Reader {
    pub link: Link,
    pub decoder: Decoder,
    pub style: Style,
    /// By code.
    pub levels: Vec<Level>,
}

impl Reader {
    pub fn new(link: Link, style: Style, declared: &[String]) -> Self {
        Self { decoder: Decoder::new(&link.kind, declared), link, style, levels: Vec::new() }
    }

    /// Works out the spellings of `cells` that are new, and gives them with their levels.
    pub fn catch_up<'a>(
        &'a mut self,
        cells: &'a Cells,
    ) -> impl Iterator<Item = (&'a Spelling, Level)> {
        let known = self.levels.len();
        for spelling in &cells.spellings[known..] {
            let level = spelling
                .text
                .as_deref()
                .map_or(Level::Missing, |text| self.level(text, spelling.number));
            self.levels.push(level);
        }
        cells.spellings[known..].iter().zip(self.levels[known..].iter().copied())
    }

    pub fn level(&mut self, text: &str, number: Option<f64>) -> Level {
        let (Link { kind, others, attributes, .. }, value) = (&self.link, Value::of(text));
        if self.style.is_marker(text, &value) {
            return Level::Missing;
        }
        let is_tested = !attributes.is_empty() && others.is_some() && !self.style.is_exact();
        let found = match kind {
            Kind::Numeric { cuts } => number.map(|number| cuts_below(cuts, number)),
            _ => self
                .decoder
                .find(text, &self.style)
                .or_else(|| self.decoder.synonym(&value).filter(|_| is_tested)),
        };
        let is_false =
            matches!(kind, Kind::Boolean { .. }) && found == Some(0) && !attributes.is_empty();
        match (found, value.number()) {
            (_, Some(number)) if is_false && *self.decoder.zero.get_or_insert(number) != number => {
                Level::Unknown
            }
            (Some(at), _) => Level::At(at),
            (None, _) if self.style.value(text).is_none() => Level::Missing,
            (None, _) => others.map_or(Level::Unknown, Level::At),
        }
    }

    /// The label of each row, where this reads a target.
    pub fn labels(&self, cells: &Cells) -> Vec<Option<Label>> {
        let label = |code: usize| {
            if let Level::At(at) = self.levels[code] { Some(at as Label) } else { None }
        };
        cells.codes().map(label).collect()
    }

    /// By code, the bits that are 1 and those that are `*`, if the attributes lie in one word.
    fn words(&self) -> Option<Vec<[u64; 2]>> {
        let Range { start, end } = self.link.attributes;
        let words = |&level: &Level| {
            let (mut words, (attributes, is_masked)) = ([0; 2], self.effect(level));
            fill(
                &mut words[usize::from(is_masked)..],
                attributes.start - start / 64 * 64..attributes.end - start / 64 * 64,
            );
            words
        };
        (start / 64 == (end - 1) / 64).then(|| self.levels.iter().map(words).collect())
    }

    /// The attributes that a cell of `level` sets, and whether to `*` rather than to 1.
    fn effect(&self, level: Level) -> (Range<usize>, bool) {
        let Range { start, end } = self.link.attributes;
        match (level, &self.link.kind) {
            (Level::At(at), Kind::Categorical { .. }) => (start + at..start + at + 1, false),
            (Level::At(at), _) => (start..start + at, false),
            // No test for another value holds, whereas a third of two values could be either.
            (Level::Unknown, Kind::Categorical { .. }) => (start..start, false),
            (Level::Unknown | Level::Missing, _) => (start..end, true),
        }
    }
}

#[inline]
fn cuts_below(cuts: &[f64], number: f64) -> usize {
    cuts.partition_point(|&cut| cut < number)
}

/// The sample of the `rows` of `columns`, with their `labels`. Attributes with no column are masked.
pub fn encode(
    domain: Domain,
    columns: &[(&Reader, &Cells)],
    rows: &[usize],
    labels: Vec<Truth>,
) -> Sample {
    let stride = bits::words_for(domain.width());
    let mut unlinked = bits::full(domain.width());
    columns
        .iter()
        .flat_map(|(reader, _)| reader.link.attributes.clone())
        .for_each(|attribute| bits::remove(&mut unlinked, attribute));
    // Pages of zeros cost no memory until they are written.
    let mut masked = if bits::is_empty(&unlinked) {
        vec![0; stride * rows.len()]
    } else {
        unlinked.repeat(rows.len())
    };
    let mut ones = vec![0; stride * rows.len()];

    let columns = columns.iter().filter(|(reader, _)| !reader.link.attributes.is_empty());
    let columns = columns
        .map(|&(reader, cells)| {
            (reader, cells, (rows.len() > reader.levels.len()).then(|| reader.words()).flatten())
        })
        .collect_vec();
    let block = |((rows, ones), masked): ((&[usize], &mut [u64]), &mut [u64])| {
        for (reader, cells, words) in &columns {
            if let (Store::Bytes(codes), Some(words)) = (&cells.store, words) {
                let (word, has_gaps) =
                    (reader.link.attributes.start / 64, words.iter().any(|words| words[1] != 0));
                for (side, set) in [&mut *ones, &mut *masked]
                    .into_iter()
                    .enumerate()
                    .take(1 + usize::from(has_gaps))
                {
                    set.chunks_exact_mut(stride)
                        .zip(rows)
                        .for_each(|(set, &row)| set[word] |= words[usize::from(codes[row])][side]);
                }
                continue;
            }
            let mut set = |at: usize, level: Level| {
                let (attributes, is_masked) = reader.effect(level);
                fill(
                    &mut if is_masked { &mut *masked } else { &mut *ones }[at * stride..],
                    attributes,
                );
            };
            let rows = rows.iter().copied().enumerate();
            match (&cells.store, &reader.link.kind) {
                (Store::Bytes(codes), _) => {
                    rows.for_each(|(at, row)| set(at, reader.levels[usize::from(codes[row])]))
                }
                (Store::Codes(codes), _) => {
                    rows.for_each(|(at, row)| set(at, reader.levels[usize::from(codes[row])]))
                }
                (Store::Numbers(numbers), Kind::Numeric { cuts }) => rows.for_each(|(at, row)| {
                    set(
                        at,
                        if numbers[row].is_nan() {
                            Level::Missing
                        } else {
                            Level::At(cuts_below(cuts, numbers[row]))
                        },
                    );
                }),
                _ => unreachable!("a column with too many values is not linked"),
            }
        }
    };
    let words = BLOCK_ROWS * stride.max(1);
    if rows.len() < 64 * BLOCK_ROWS {
        rows.chunks(BLOCK_ROWS)
            .zip(ones.chunks_mut(words))
            .zip(masked.chunks_mut(words))
            .for_each(block);
    } else {
        rows.par_chunks(BLOCK_ROWS)
            .zip(ones.par_chunks_mut(words))
            .zip(masked.par_chunks_mut(words))
            .for_each(block);
    }
    Sample::from_words(domain, ones, masked, labels)
}

/// Adds the `members` to `set`.
#[inline]
fn fill(set: &mut [u64], Range { mut start, end }: Range<usize>) {
    while start % 64 + (end - start) >= 64 {
        set[start / 64] |= u64::MAX << (start % 64);
        start = (start / 64 + 1) * 64;
        if start == end {
            return;
        }
    }
    set[start / 64] |= ((1 << (end - start)) - 1) << (start % 64);
}

/// A label of a target with two values.
pub fn truth(label: Option<Label>) -> Truth {
    label.map(|label| label == 1).into()
}
