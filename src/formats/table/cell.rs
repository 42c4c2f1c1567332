//! What the text of one cell means.

use std::borrow::Cow;
use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

use crate::words::decoded;

const MISSING: [&str; 8] = ["", "?", "*", "na", "n/a", "nan", "<na>", "null"];
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"];
const TRUTH_WORDS: [[&str; 2]; 5] =
    [["n", "y"], ["no", "yes"], ["f", "t"], ["false", "true"], ["off", "on"]];

/// A cell as it was typed, without padding and quotes. A byte that is not UTF-8 becomes `\xNN`,
/// which keeps different values different.
pub fn text(raw: &[u8]) -> String {
    let decoded = decoded(raw);
    let is_padding = |symbol: char| symbol.is_whitespace() || symbol == '\0';
    let bare = decoded.trim_matches(is_padding);
    let inside = |quote| bare.strip_prefix(quote)?.strip_suffix(quote);
    let unquoted = match (inside('"'), inside('\'')) {
        (Some(inner), _) => inner.replace("\"\"", "\""),
        (_, Some(inner)) => inner.replace("\\'", "'"),
        _ => bare.to_owned(),
    };
    let text = unquoted.trim_matches(is_padding);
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
    text.nfkc().collect::<String>().to_lowercase()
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

    /// As [`of`](Self::of), where `markers` are missing too.
    pub fn unless_marker(text: &str, markers: &[Self]) -> Self {
        Some(Self::of(text)).filter(|value| !markers.contains(value)).unwrap_or(Self::Missing)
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

    /// Numbers by size, then words by alphabet.
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Word(a), Self::Word(b)) => a.cmp(b),
            _ => other.number().is_some().cmp(&self.number().is_some()),
        }
    }
}

pub fn markers(texts: &[String]) -> Vec<Value> {
    texts.iter().map(|text| Value::of(text)).collect()
}

fn number(word: &str) -> Option<f64> {
    // Codes longer than a double's precision must not be rounded into one another.
    if word.len() > 15 && word.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let plain = word.replace('−', "-");
    // A comma is a decimal mark unless three digits follow, where it may group thousands.
    let decimal = plain.split_once(',').filter(|(_, fraction)| fraction.len() != 3);
    let plain = decimal.map_or(plain.clone(), |(whole, fraction)| format!("{whole}.{fraction}"));
    // Adding 0 turns -0 into 0.
    plain.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number + 0.0)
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
