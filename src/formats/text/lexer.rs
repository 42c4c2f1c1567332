//! The words and signs of a formula.

use std::borrow::Cow;

use super::ParseError;
use crate::error::Cause;
use crate::formats::Names;
use crate::logic::{MAX_VARIABLES, Var};

/// A binary operator. The loosest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operator {
    Iff,
    Implies,
    Or,
    Xor,
    And,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Name(Cow<'a, str>),
    /// The negation of a cut: `age<=40` is that of `age>40`.
    Below(String),
    Number(&'a str),
    Constant(bool),
    Not,
    Binary(Operator),
    Open,
    Close,
    If,
    Then,
    Else,
    Plus,
    Minus,
    Times,
    Compare {
        greater: bool,
        strict: bool,
    },
    End,
}

impl Token<'_> {
    /// The attribute that it names.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Below(name) => Some(name),
            _ => None,
        }
    }
}

/// A text, with one token of look-ahead.
#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    token: Token<'a>,
    /// Where `token` starts and ends. The end of the text stands where the last token does.
    start: usize,
    end: usize,
    /// Whether `age>40` is one name, and not an inequality.
    has_cuts: bool,
}

impl<'a> Lexer<'a> {
    /// A text that is one comparison of a name and a number is a cut if `is_cut` says so of its name.
    pub fn new(text: &'a str, is_cut: impl Fn(&str) -> bool) -> Result<Self, ParseError> {
        let start = |has_cuts| {
            let mut lexer = Self { text, token: Token::End, start: 0, end: 0, has_cuts };
            lexer.advance().map(|_| lexer)
        };
        let (plain, with_cuts) = (start(false)?, start(true)?);
        let mut ahead = with_cuts.clone();
        let has_cuts = !super::threshold::is_next(plain.clone())?
            || match (ahead.advance()?, ahead.peek()) {
                (Token::Name(_) | Token::Below(_), Token::Binary(_)) => true,
                (Token::Name(name), Token::End) => is_cut(&name),
                (Token::Below(name), Token::End) => is_cut(&name),
                _ => false,
            };
        Ok(if has_cuts { with_cuts } else { plain })
    }

    pub fn peek(&self) -> &Token<'a> {
        &self.token
    }

    /// Takes the next token.
    pub fn advance(&mut self) -> Result<Token<'a>, ParseError> {
        let mut rest = self.text[self.end..].trim_start();
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
        let mut next = Token::End;
        if !rest.is_empty() {
            self.start = self.text.len() - rest.len();
            let (token, length) = scan(rest).map_err(|why| self.error(Cause::Syntax(why)))?;
            (next, self.end) = (token, self.start + length);
            if let (true, Token::Name(name)) = (self.has_cuts, &next)
                && let Some((cut, length)) = cut(name, &self.text[self.end..])
            {
                (next, self.end) = (cut, self.end + length);
            }
        }
        Ok(std::mem::replace(&mut self.token, next))
    }

    /// Takes the next token if it is `token`.
    pub fn accept(&mut self, token: &Token) -> Result<bool, ParseError> {
        let found = self.token == *token;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    /// Takes `token`, which an error calls `what`.
    pub fn expect(&mut self, token: &Token, what: &str) -> Result<(), ParseError> {
        if self.accept(token)? { Ok(()) } else { Err(self.expected(what)) }
    }

    /// Takes the next token if it is a truth value.
    pub fn constant(&mut self) -> Result<Option<bool>, ParseError> {
        let value = match self.token {
            Token::Constant(value) => value,
            Token::Number(digit @ ("0" | "1")) => digit == "1",
            _ => return Ok(None),
        };
        self.advance().map(|_| Some(value))
    }

    /// Takes the next token if it is a name, which must be that of an attribute.
    pub fn attribute(&mut self, names: &Names) -> Result<Option<Var>, ParseError> {
        let Some(name) = self.token.name() else { return Ok(None) };
        let attribute = names.find(name).ok_or_else(|| {
            let hint = if is_numbered(name) {
                format!(": they run from x1 to x{MAX_VARIABLES}")
            } else if name.contains('-') {
                "; a minus sign between names needs spaces around it".into()
            } else {
                String::new()
            };
            self.error(Cause::Content(format!("no attribute is called {:?}{hint}", brief(name))))
        })?;
        self.advance().map(|_| Some(attribute))
    }

    /// The fault `cause` at the next token.
    pub fn error(&self, cause: Cause) -> ParseError {
        let before = &self.text[..self.start];
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        ParseError { line: breaks as u64 + 1, cause }
    }

    /// The fault that the next token is not `what`.
    pub fn expected(&self, what: &str) -> ParseError {
        let found = match self.token {
            Token::End => "the end".into(),
            _ => format!("`{}`", brief(&self.text[self.start..self.end])),
        };
        self.error(Cause::Syntax(format!("expected {what}, found {found}")))
    }
}

/// Whether `name` is `x` and a number from 1, which stands for a column number.
pub fn is_numbered(name: &str) -> bool {
    let digits = name.strip_prefix('x').unwrap_or_default();
    digits.contains(|digit| digit != '0') && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `name` reads as itself without quotes.
pub fn is_bare(name: &str) -> bool {
    name.starts_with(starts_word) && word_length(name) == name.len() && keyword(name).is_none()
}

/// Whether `name` is a cut that reads as itself without quotes, outside an inequality.
pub fn is_bare_cut(name: &str) -> bool {
    let (column, rest) = name.split_at(name.find('>').unwrap_or(0));
    is_bare(column) && cut(column, rest) == Some((Token::Name(name.into()), rest.len()))
}

/// The cut of `column` that `text` starts with, as in ` >= -2.5`, and its length.
fn cut(column: &str, text: &str) -> Option<(Token<'static>, usize)> {
    let rest = text.trim_start_matches(' ');
    let (Token::Compare { greater, strict }, length) =
        scan(rest.starts_with(['<', '>', '≤', '≥']).then_some(rest)?).ok()?
    else {
        return None;
    };
    let signed = rest[length..].trim_start_matches(' ');
    let digits = signed.trim_prefix('-');
    let number = &signed[..signed.len() - digits.len() + number_length(digits)];
    number.parse::<f64>().ok().filter(|number| number.is_finite())?;
    let name = format!("{column}>{}{number}", if greater == strict { "" } else { "=" });
    Some((
        if greater { Token::Name(name.into()) } else { Token::Below(name) },
        text.len() - signed.len() + number.len(),
    ))
}

fn brief(text: &str) -> &str {
    &text[..text.floor_char_boundary(60)]
}

fn starts_word(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

/// A word holds `.`, `=` and `-` between its letters, as in `cap-shape=x`. But `x1-x2` is a difference.
fn word_length(text: &str) -> usize {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let mut rest = text.trim_start_matches(is_letter);
    let joints: &[char] =
        if is_numbered(&text[..text.len() - rest.len()]) { &['.', '='] } else { &['.', '=', '-'] };
    while let Some(more) = rest.strip_prefix(joints).filter(|more| more.starts_with(is_letter)) {
        rest = more.trim_start_matches(is_letter);
    }
    text.len() - rest.len()
}

/// Digits and points, and an exponent if one follows.
fn number_length(text: &str) -> usize {
    let is_digit = |c: char| c.is_ascii_digit();
    let rest = text.trim_start_matches(|c| is_digit(c) || c == '.');
    let exponent = rest
        .strip_prefix(['e', 'E'])
        .map(|exponent| exponent.trim_prefix(['+', '-']))
        .filter(|digits| digits.starts_with(is_digit));
    text.len() - exponent.map_or(rest, |digits| digits.trim_start_matches(is_digit)).len()
}

fn keyword(word: &str) -> Option<Token<'static>> {
    const KEYWORDS: [(&str, Token); 11] = [
        ("not", Token::Not),
        ("and", Token::Binary(Operator::And)),
        ("or", Token::Binary(Operator::Or)),
        ("xor", Token::Binary(Operator::Xor)),
        ("implies", Token::Binary(Operator::Implies)),
        ("iff", Token::Binary(Operator::Iff)),
        ("true", Token::Constant(true)),
        ("false", Token::Constant(false)),
        ("if", Token::If),
        ("then", Token::Then),
        ("else", Token::Else),
    ];
    let found = KEYWORDS.iter().find(|(keyword, _)| word.eq_ignore_ascii_case(keyword));
    found.map(|(_, token)| token.clone())
}

/// The token that `text` starts with, and its length.
fn scan(text: &str) -> Result<(Token<'_>, usize), String> {
    use Operator::{And, Iff, Implies, Or, Xor};
    let first = text.chars().next().unwrap_or_default();
    let compare = |greater, strict| Token::Compare { greater, strict };
    Ok(match text.as_bytes() {
        [b'<', b'-' | b'=', b'>', ..] => (Token::Binary(Iff), 3),
        [b'-' | b'=', b'>', ..] => (Token::Binary(Implies), 2),
        [b'&', b'&', ..] => (Token::Binary(And), 2),
        [b'|', b'|', ..] => (Token::Binary(Or), 2),
        [b'<' | b'>', b'=', ..] => (compare(first == '>', false), 2),
        [b'"', ..] => quoted(text)?,
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let length = number_length(text);
            (Token::Number(&text[..length]), length)
        }
        _ if starts_word(first) => {
            let word = &text[..word_length(text)];
            (keyword(word).unwrap_or(Token::Name(word.into())), word.len())
        }
        _ => {
            let token = match first {
                '!' | '~' | '¬' => Token::Not,
                '&' | '∧' => Token::Binary(And),
                '|' | '∨' => Token::Binary(Or),
                '^' | '⊕' => Token::Binary(Xor),
                '→' => Token::Binary(Implies),
                '↔' => Token::Binary(Iff),
                '(' => Token::Open,
                ')' => Token::Close,
                '+' => Token::Plus,
                '-' | '−' => Token::Minus,
                '*' => Token::Times,
                '<' | '>' => compare(first == '>', true),
                '≤' | '≥' => compare(first == '≥', false),
                _ => {
                    return Err(format!(
                        "{first:?} is no part of a formula; a name with it goes in double quotes"
                    ));
                }
            };
            (token, first.len_utf8())
        }
    })
}

/// A quoted name is a JSON string.
fn quoted(text: &str) -> Result<(Token<'_>, usize), String> {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    match strings.next() {
        Some(Ok(name)) => Ok((Token::Name(name.into()), strings.byte_offset())),
        _ => Err(r#"a quoted name must end on its line, and write \ as \\ and " as \""#.into()),
    }
}
