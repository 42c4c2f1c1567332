//! The cells of one column: a code for each spelling, so that its text is read once, or numbers.

use itertools::Either;
use rustc_hash::FxHashMap;

use super::cell;
use super::cell::Style;
use crate::error::Cause;

/// The most values, counting each spelling, that a column may have and still give attributes.
pub const MAX_VALUES: usize = 255;

/// The most that are told apart at all, and so the most classes.
pub const MAX_SPELLINGS: usize = u16::MAX as usize;

const CACHE_BITS: u32 = 5;

/// A cell and its line. Most columns have none, so it is boxed.
type Witness = Box<(String, u64)>;

/// A distinct cell.
#[derive(Clone, Debug)]
pub struct Spelling {
    /// As [`Style::text`] gives it.
    pub text: Option<String>,
    pub number: Option<f64>,
    /// The line on which it first stands.
    pub line: u64,
}

#[derive(Clone, Debug)]
pub enum Store {
    Bytes(Vec<u8>),
    Codes(Vec<u16>),
    /// A cell that is no number is NaN here, and has a spelling.
    Numbers(Vec<f64>),
    /// The spellings ran out in this row.
    Overflowed(usize),
}

#[derive(Clone, Debug)]
pub struct Cells {
    /// Short cells that were seen lately: the packed bytes, above their code.
    cache: [u64; 1 << CACHE_BITS],
    codes: FxHashMap<Box<[u8]>, u16>,
    /// By code.
    pub spellings: Vec<Spelling>,
    pub store: Store,
    /// Whether many numbers are kept as numbers.
    may_measure: bool,
    /// For the decimal point and the decimal comma: the first number that surely has it, and the
    /// first that is only taken to.
    marks: [[Option<Witness>; 2]; 2],
}

impl Cells {
    /// A column that keeps each spelling.
    pub fn spelt() -> Self {
        let (codes, spellings, marks) = Default::default();
        Self {
            cache: [u64::MAX; _],
            codes,
            spellings,
            store: Store::Bytes(Vec::new()),
            may_measure: false,
            marks,
        }
    }

    /// A column that keeps numbers if it turns out to have many.
    pub fn untyped() -> Self {
        Self { may_measure: true, ..Self::spelt() }
    }

    #[inline(always)]
    pub fn push(&mut self, raw: &[u8], line: u64, style: &Style) {
        if let Store::Bytes(codes) = &mut self.store
            && let Some((key, slot)) = cache_key(raw)
            && self.cache[slot] >> 8 == key
        {
            return codes.push(self.cache[slot] as u8);
        }
        self.push_uncached(raw, line, style);
    }

    #[inline(never)]
    fn push_uncached(&mut self, raw: &[u8], line: u64, style: &Style) {
        match &mut self.store {
            Store::Numbers(numbers)
                if (self.marks[0][1].is_some() || !cell::is_ambiguous(raw))
                    && let Some(number) = cell::plain_number(raw) =>
            {
                return numbers.push(number);
            }
            Store::Overflowed(_) => return,
            _ => {}
        }
        let code = if let Some(&code) = self.codes.get(raw) {
            code
        } else {
            let text = style.text(raw);
            let number = text.as_deref().and_then(|text| style.number(text));
            if let Some(text) =
                text.as_ref().filter(|text| number.is_some() && text.contains([',', '.']))
            {
                let mark =
                    &mut self.marks[usize::from(style.has_decimal_comma(text) == Some(true))];
                mark[usize::from(cell::is_ambiguous(text.as_bytes()))]
                    .get_or_insert_with(|| Box::new((text.clone(), line)));
            }
            if let (Store::Numbers(numbers), Some(number)) = (&mut self.store, number) {
                return numbers.push(number);
            }
            let code = self.spellings.len() as u16;
            self.make_room();
            self.codes.insert(raw.into(), code);
            self.spellings.push(Spelling { text, number, line });
            code
        };
        match &mut self.store {
            Store::Bytes(codes) => {
                codes.push(code as u8);
                cache_key(raw)
                    .inspect(|&(key, slot)| self.cache[slot] = key << 8 | u64::from(code));
            }
            Store::Codes(codes) => codes.push(code),
            Store::Numbers(numbers) => {
                numbers.push(self.spellings[usize::from(code)].number.unwrap_or(f64::NAN))
            }
            Store::Overflowed(_) => {}
        }
    }

    /// The fault of a numeric column called `name`, if one of its numbers belies how another was read.
    #[inline]
    pub fn mixed_marks(&self, name: &str) -> Option<(u64, Cause)> {
        let clash = |mark: usize| {
            Some((self.marks[mark][1].as_deref()?, self.marks[1 - mark].iter().flatten().next()?))
        };
        let ((text, line), other) = clash(0).or_else(|| clash(1))?;
        let cause = format!(
            "{text:?} in the column {name:?} may be a fraction or over a thousand, given {:?} on line {}; save the numbers with a decimal point and no groups of digits",
            other.0, other.1
        );
        Some((*line, Cause::Content(cause)))
    }

    /// Changes the store if one more spelling does not fit it.
    fn make_room(&mut self) {
        let numbers = || self.spellings.iter().filter(|spelling| spelling.number.is_some()).count();
        self.store = match self.spellings.len() {
            MAX_SPELLINGS => Store::Overflowed(self.len()),
            MAX_VALUES if self.may_measure && 2 * numbers() > MAX_VALUES => {
                Store::Numbers(self.numbers())
            }
            MAX_VALUES if matches!(self.store, Store::Bytes(_)) => {
                Store::Codes(self.codes().map(|code| code as u16).collect())
            }
            _ => return,
        };
    }

    pub fn len(&self) -> usize {
        match &self.store {
            Store::Bytes(codes) => codes.len(),
            Store::Codes(codes) => codes.len(),
            Store::Numbers(numbers) => numbers.len(),
            Store::Overflowed(rows) => *rows,
        }
    }

    /// Keeps the first `rows` rows, and every spelling.
    pub fn truncate(&mut self, rows: usize) {
        match &mut self.store {
            Store::Bytes(codes) => codes.truncate(rows),
            Store::Codes(codes) => codes.truncate(rows),
            Store::Numbers(numbers) => numbers.truncate(rows),
            Store::Overflowed(_) => {}
        }
    }

    /// The code of each row, where there are codes.
    pub fn codes(&self) -> impl DoubleEndedIterator<Item = usize> {
        match &self.store {
            Store::Bytes(codes) => Either::Left(codes.iter().map(|&code| code.into())),
            Store::Codes(codes) => Either::Right(codes.iter().copied().map(usize::from)),
            Store::Numbers(_) | Store::Overflowed(_) => {
                Either::Right([].iter().copied().map(usize::from))
            }
        }
    }

    fn numbers(&self) -> Vec<f64> {
        self.codes().map(|code| self.spellings[code].number.unwrap_or(f64::NAN)).collect()
    }

    /// Keeps the column as numbers from now on. Those that `style` takes for markers are missing.
    pub fn measure(&mut self, style: &Style) -> &[f64] {
        if !matches!(self.store, Store::Numbers(_)) {
            self.store = Store::Numbers(self.numbers());
        }
        let Store::Numbers(numbers) = &mut self.store else { unreachable!("it was just made so") };
        for marker in style.numeric_markers() {
            numbers
                .iter_mut()
                .filter(|number| **number == marker)
                .for_each(|number| *number = f64::NAN);
        }
        numbers
    }

    /// The column with a spelling for each number, if it has kept numbers.
    pub fn respelt(&self, style: &Style) -> Option<Self> {
        let Store::Numbers(numbers) = &self.store else { return None };
        let (mut cells, absent) = (Self::spelt(), if style.is_arff { cell::ABSENT } else { b"" });
        for number in numbers {
            let text = number.to_string();
            cells.push(if number.is_nan() { absent } else { text.as_bytes() }, 0, style);
        }
        Some(cells)
    }
}

/// A cell of up to six bytes as a number, and its slot in the cache.
#[inline]
fn cache_key(raw: &[u8]) -> Option<(u64, usize)> {
    let key = match raw {
        &[byte] => 1 << 8 | u64::from(byte),
        _ if raw.len() <= 6 => raw.iter().fold(1, |key, &byte| key << 8 | u64::from(byte)),
        _ => return None,
    };
    Some((key, (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize))
}
