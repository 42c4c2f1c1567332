//! What the text of one cell means.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use unicode_normalization::UnicodeNormalization;

use crate::words::decoded;

/// What stands in a record for ARFF's bare `?`, since a quoted one is a value.
pub const ABSENT: &[u8] = b"\0";

const MISSING: [&str; 8] = ["", "?", "*", "na", "n/a", "nan", "<na>", "null"];
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"];
const GROUP_SPACES: [char; 5] = ['\'', '’', ' ', '\u{a0}', '\u{202f}'];
const TRUTH_WORDS: [[&str; 2]; 5] =
    [["n", "y"], ["no", "yes"], ["f", "t"], ["false", "true"], ["off", "on"]];

/// A cell of delimited text without its padding. A byte that is not UTF-8 becomes `\xNN`, which
/// keeps different values different.
pub fn text(raw: &[u8]) -> String {
    let decoded = decoded(raw);
    let is_padding = |symbol: char| symbol.is_whitespace() || symbol == '\0';
    let bare = decoded.trim_matches(is_padding);
    // Weka's CSV files have single quotes.
    let quoted = bare.strip_circumfix('\'', '\'').map(|inner| inner.replace("\\'", "'"));
    let text = quoted.as_deref().unwrap_or(bare).trim_matches(is_padding);
    text.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(text).to_owned()
}

/// `text` with an apostrophe first if a spreadsheet would run it.
pub fn inert(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// Whether `text` is a sign and letters, such as `+ve`, which no spreadsheet can run.
pub fn is_signed_word(text: &str) -> bool {
    text.strip_prefix(['+', '-']).is_some_and(|word| word.chars().all(char::is_alphabetic))
}

fn is_formula(text: &str) -> bool {
    text.len() > 1 && text.starts_with(['=', '@', '+', '-']) && Value::of(text).number().is_none()
}

/// The form in which names are compared when none matches exactly.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.nfkc().collect::<String>().to_lowercase()
    }
}

/// What spellings of one value have in common.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Missing,
    Number(f64),
    Word(String),
}

impl Value {
    pub fn of(text: &str) -> Self {
        if let Some(number) = plain_number(text.as_bytes()) {
            return Self::Number(number);
        }
        let word = folded(text);
        if MISSING.iter().chain(&SPREADSHEET_ERRORS).any(|marker| *marker == word) {
            return Self::Missing;
        }
        if let Some(number) = number(&word) {
            return Self::Number(number);
        }
        let word = word
            .strip_suffix('.')
            .filter(|stem| stem.ends_with(char::is_alphabetic))
            .unwrap_or(&word);
        // In short codes, such as the genotypes Aa and AA, the case is the content.
        let is_code = word.len() <= 2 && !TRUTH_WORDS.as_flattened().contains(&word);
        Self::Word(if is_code {
            text.nfkc().take(word.chars().count()).collect()
        } else {
            word.to_owned()
        })
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The truth value that this usually stands for.
    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Number(1.0) => Some(true),
            Self::Number(0.0 | -1.0) => Some(false),
            Self::Word(word) => TRUTH_WORDS
                .as_flattened()
                .iter()
                .position(|known| known == word)
                .map(|at| at % 2 == 1),
            _ => None,
        }
    }

    /// Whether this is a word other than a truth value, as the names of columns are.
    pub fn is_text(&self) -> bool {
        matches!(self, Self::Word(_)) && self.truth().is_none()
    }

    /// Numbers by size, then words by alphabet in any letter case, and `-` before `+`.
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Word(a), Self::Word(b)) => {
                let key = |word: &str| word.to_lowercase().replace('+', "-\u{10ffff}");
                key(a).cmp(&key(b)).then_with(|| a.cmp(b))
            }
            _ => other.number().is_some().cmp(&self.number().is_some()),
        }
    }
}

// A number is finite, and never -0.
impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Missing => {}
            Self::Number(number) => number.to_bits().hash(state),
            Self::Word(word) => word.hash(state),
        }
    }
}

/// The word for the other truth value, in the letter case of `text`: `Yes` for `No`.
pub fn opposite(text: &str) -> Option<String> {
    let words = TRUTH_WORDS.as_flattened();
    let word = words[words.iter().position(|word| word.eq_ignore_ascii_case(text))? ^ 1];
    let capitals = if text.contains(char::is_lowercase) {
        usize::from(text.starts_with(char::is_uppercase))
    } else {
        word.len()
    };
    Some(word[..capitals].to_uppercase() + &word[capitals..])
}

/// How the cells of one table are to be taken.
#[derive(Clone, Debug, Default)]
pub struct Style {
    /// Whether the table is ARFF, where a cell is exactly the value that it spells.
    pub is_arff: bool,
    /// Whether the same is asked of delimited text.
    pub is_verbatim: bool,
    pub separator: u8,
    /// Whether `yes` and `no` are 1 and 0 where a number is wanted, as in an inequality.
    pub counts_truth: bool,
    /// The user's markers of a missing cell.
    markers: Vec<(String, Value)>,
}

impl Style {
    pub fn new(is_arff: bool, separator: u8) -> Self {
        Self { is_arff, separator, ..Self::default() }
    }

    /// The same with more `markers`, and verbatim if that is asked.
    pub fn with(mut self, markers: &[String], is_verbatim: bool) -> Self {
        self.markers.extend(markers.iter().map(|text| (text.clone(), Value::of(text))));
        self.is_verbatim |= is_verbatim;
        self
    }

    /// The style of the target, which the user's markers spare.
    pub fn for_target(&self) -> Self {
        Self { markers: Vec::new(), ..*self }
    }

    /// Whether `NA` is a value, and `low` another than `Low`.
    pub fn is_exact(&self) -> bool {
        self.is_arff || self.is_verbatim
    }

    /// The text of a cell, unless it is missing whatever values its column has.
    pub fn text(&self, raw: &[u8]) -> Option<String> {
        if self.is_arff {
            return (raw != ABSENT).then(|| decoded(raw));
        }
        Some(text(raw)).filter(|text| !["", "?"].contains(&text.as_str()))
    }

    pub fn is_marker(&self, text: &str, value: &Value) -> bool {
        self.markers
            .iter()
            .any(|(typed, marker)| typed == text || marker == value && *value != Value::Missing)
    }

    pub fn numeric_markers(&self) -> Vec<f64> {
        self.markers.iter().filter_map(|(_, marker)| marker.number()).collect()
    }

    /// The value of `text`, unless it marks a missing cell.
    pub fn value(&self, text: &str) -> Option<Value> {
        match Value::of(text) {
            value if self.is_marker(text, &value) => None,
            Value::Missing => self.is_exact().then(|| Value::Word(text.to_owned())),
            value => Some(value),
        }
    }

    /// `text` as a measurement, which may be infinite or have its digits in groups.
    pub fn number(&self, text: &str) -> Option<f64> {
        let grouped = || {
            let (is_decimal_comma, text) =
                (self.has_decimal_comma(text)?, text.replace(GROUP_SPACES, "_"));
            let (group, mark) = if is_decimal_comma { ('.', ',') } else { (',', '.') };
            let (whole, fraction) = text.split_once(mark).unwrap_or((&text, ""));
            let groups: Vec<&str> = whole.split([group, '_']).collect();
            let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
            let plain = format!("{}.{fraction}", groups.concat());
            number(&plain).filter(|_| is_grouped && (groups.len() > 1 || is_decimal_comma))
        };
        let infinite = || {
            Some(
                text.parse::<f64>()
                    .ok()
                    .filter(|number| number.is_infinite())?
                    .clamp(f64::MIN, f64::MAX),
            )
        };
        let value = Value::of(text);
        value
            .number()
            .or_else(infinite)
            .or_else(grouped)
            .or(value.truth().filter(|_| self.counts_truth).map(f64::from))
    }

    /// Whether a comma is the decimal mark of the number `text`, and a point groups its digits.
    pub fn has_decimal_comma(&self, text: &str) -> Option<bool> {
        Some(match (text.rfind(','), text.rfind('.')) {
            (Some(comma), Some(point)) => comma > point,
            // Spreadsheets part cells by semicolons just where the comma is their decimal mark.
            (Some(_), None) if is_ambiguous(text.as_bytes()) => {
                b",;".iter().position(|&known| known == self.separator)? == 1
            }
            (Some(_), None) => text.matches(',').count() == 1,
            (None, _) => text.matches('.').count() > 1,
        })
    }
}

/// Whether `raw` is like `1,250` or `1.250`: a fraction in one country, and over a thousand in the next.
#[inline]
pub fn is_ambiguous(raw: &[u8]) -> bool {
    let [whole @ .., b',' | b'.', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] = raw.trim_ascii() else {
        return false;
    };
    let whole = whole.strip_prefix(b"-").unwrap_or(whole);
    matches!(whole, [b'1'..=b'9', rest @ ..] if rest.len() < 3 && rest.iter().all(u8::is_ascii_digit))
}

/// The number that `raw` plainly is. [`Style::number`] agrees, and reads more.
#[inline]
pub fn plain_number(raw: &[u8]) -> Option<f64> {
    let word = str::from_utf8(raw.trim_ascii()).ok()?;
    // Codes longer than a double's precision must not be rounded into one another.
    if word.len() > 15 && word.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // Adding 0 turns -0 into 0.
    word.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number + 0.0)
}

fn number(word: &str) -> Option<f64> {
    let plain = word.replace('−', "-");
    // A comma is a decimal mark unless three digits follow, where it may group thousands.
    let decimal = plain.split_once(',').filter(|(_, fraction)| fraction.len() != 3);
    let plain = decimal.map_or(plain.clone(), |(whole, fraction)| format!("{whole}.{fraction}"));
    plain_number(plain.as_bytes())
}

/// Whether `values` are spellings of false and true, and not codes that happen to look so, as
/// in -1, 0, 1 or the initials f, n, y.
pub fn are_truth_values<'a>(values: impl Iterator<Item = &'a Value> + Clone) -> bool {
    let has = |text| values.clone().any(|value| *value == Value::of(text));
    values.clone().all(|value| value.truth().is_some())
        && ![["-1", "0"], ["f", "n"], ["t", "y"]]
            .iter()
            .any(|pair| pair.iter().all(|text| has(text)))
}
