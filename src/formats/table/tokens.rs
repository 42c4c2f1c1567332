//! The words of a line that is not CSV: ARFF, aligned columns, or quotes after padding.

use std::borrow::Cow;
use std::ops::Range;

use crate::error::Cause;

pub struct Token<'a> {
    /// Without padding, quotes and escapes.
    pub text: Cow<'a, [u8]>,
    pub is_quoted: bool,
    pub span: Range<usize>,
}

impl Token<'_> {
    /// Whether this is `word`, in any letter case and without quotes.
    pub fn is(&self, word: &str) -> bool {
        !self.is_quoted && self.text.eq_ignore_ascii_case(word.as_bytes())
    }
}

pub fn unclosed() -> Cause {
    Cause::Syntax("a quote opens here and is never closed".into())
}

/// The words of `line`. Between two separators with no word there is an empty one.
///
/// In ARFF white space parts words too, a brace is a word, and `%` starts a comment.
pub fn tokens(
    line: &[u8],
    separator: u8,
    is_arff: bool,
) -> impl Iterator<Item = Result<Token<'_>, Cause>> {
    let is_aligned = separator == b' ';
    let is_blank = move |byte: u8| byte <= b' ' && (is_aligned || byte != separator);
    let is_sign = move |byte: u8| is_arff && b"{}%".contains(&byte);
    let (mut at, mut is_due) = (0, false);
    std::iter::from_fn(move || {
        let skip = |at: usize| at + line[at..].iter().take_while(|&&byte| is_blank(byte)).count();
        let start = skip(at);
        let word = |end: usize| (Cow::from(line[start..end].trim_ascii_end()), end, false);
        let (text, end, is_quoted) = match line.get(start) {
            None if std::mem::take(&mut is_due) && !is_arff => word(start),
            None => return None,
            Some(b'%') if is_arff => return None,
            Some(&byte) if is_sign(byte) => word(start + 1),
            Some(&quote) if quote == b'"' || is_arff && quote == b'\'' => {
                let Some((text, length)) = quoted(&line[start + 1..], quote, is_arff) else {
                    at = line.len();
                    return Some(Err(unclosed()));
                };
                (text.into(), start + 1 + length, true)
            }
            Some(_) => {
                let ends = |byte: u8| {
                    byte == separator || is_sign(byte) || (is_arff || is_aligned) && is_blank(byte)
                };
                word(start + line[start..].iter().take_while(|&&byte| !ends(byte)).count())
            }
        };
        is_due = line.get(skip(end)) == Some(&separator);
        at = skip(end) + usize::from(is_due);
        Some(Ok(Token { text, is_quoted, span: start..end }))
    })
}

/// The text up to the closing `quote`, and the number of bytes through it.
fn quoted(rest: &[u8], quote: u8, is_arff: bool) -> Option<(Vec<u8>, usize)> {
    let (mut text, mut at) = (Vec::new(), 0);
    loop {
        let (byte, length) = match rest[at..] {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] if is_arff => {
                ([a, b, c].iter().fold(0, |code, digit| code * 8 + (digit - b'0')), 4)
            }
            [b'\\', escaped, ..] if is_arff => {
                let known = b"abfnrtv".iter().position(|&letter| letter == escaped);
                (known.map_or(escaped, |index| b"\x07\x08\x0c\n\r\t\x0b"[index]), 2)
            }
            [first, second, ..] if [first, second] == [quote; 2] => (quote, 2),
            [byte, ..] if byte == quote => return Some((text, at + 1)),
            [byte, ..] => (byte, 1),
            [] => return None,
        };
        text.push(byte);
        at += length;
    }
}
