//! Formulas as text. Whatever [`display`] prints, [`parse`] reads back in the same class.
//!
//! | Form | Example |
//! |---|---|
//! | Operators, tightest first `!` `&` `^` `\|` `->` `<->` | `(x2 \| !x4) ^ x7` |
//! | Decision list | `if x1 & !x2 then 1 else if x3 then 0 else 1` |
//! | Cuts of a numeric column | `age>40 & age<=60` |
//! | Threshold | `2*x1 - x2 >= 1` |
//!
//! ```
//! use autodidact::formats::{Names, text};
//!
//! let names = Names::from_iter(["colour=red", "has wings"]);
//! let formula = text::parse(r#"colour=red and not "has wings""#, &names)?;
//! assert_eq!(text::display(&formula, &Names::default()).to_string(), "x1 & !x2");
//! # Ok::<(), text::ParseError>(())
//! ```

mod lexer;
mod parser;
mod print;
mod threshold;
mod tree;

use std::fmt;

use lexer::{Lexer, Token};
pub use print::display;
pub(crate) use print::{class, term};

use super::{Cause, Names, ReadError};
use crate::logic::{ClassList, Formula, MAX_VARIABLES, Var};

/// The deepest nesting of unlike operators. A chain of one operator is one level at any length.
pub(crate) const MAX_NESTING: usize = 1000;

/// A fault in the text of a formula.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ParseError {
    /// The line, counting from 1.
    pub line: u64,
    /// What is wrong.
    pub cause: Cause,
}

impl ParseError {
    /// The same fault, in the input called `file`.
    pub fn in_file(self, file: impl fmt::Display) -> ReadError {
        ReadError::new(file, Some(self.line), self.cause)
    }
}

/// Reads a formula whose attributes are `xN` or among `names`.
///
/// # Errors
/// If the text is not one formula, has an unknown name or nests deeper than 1,000 levels.
pub fn parse(text: &str, names: &Names) -> Result<Formula, ParseError> {
    parser::parse(text, names)
}

/// Reads a formula that brings its own names.
///
/// They are numbered in order of appearance, after the highest `xN`.
///
/// # Errors
/// If the text is not one formula or nests deeper than 1,000 levels.
pub fn parse_with_new_names(text: &str) -> Result<(Formula, Names), ParseError> {
    let names = new_names(text)?;
    Ok((parse(text, &names)?, names))
}

/// Reads a list whose rules name classes, with those classes and its own names. `None` if `text`
/// is anything else, as is a list of 0s and 1s.
pub(crate) fn parse_class_list(
    text: &str,
) -> Result<Option<(ClassList, Vec<String>, Names)>, ParseError> {
    let mut lexer = Lexer::new(text, |_| true)?;
    let (is_list, mut has_classes) = (*lexer.peek() == Token::If, false);
    while is_list && *lexer.peek() != Token::End {
        let is_decision = matches!(lexer.advance()?, Token::Then | Token::Else);
        has_classes |= is_decision
            && matches!(lexer.peek(), Token::Name(_) | Token::Number(_))
            && lexer.constant()?.is_none();
    }
    let read = || {
        new_names(text).and_then(|names| {
            parser::class_list(text, &names).map(|(list, classes)| (list, classes, names))
        })
    };
    has_classes.then(read).transpose()
}

/// Whether `name`, standing alone, is an inequality over one attribute, as `x1>0` and `colour=red>=1` are.
fn is_inequality(name: &str) -> bool {
    name.rsplit_once('>')
        .is_some_and(|(column, _)| lexer::is_numbered(column) || column.contains(['=', '>']))
}

fn new_names(text: &str) -> Result<Names, ParseError> {
    let mut names = Names::default();
    let (mut lexer, mut next, mut words) =
        (Lexer::new(text, |name| !is_inequality(name))?, 0, Vec::new());
    let mut is_decision = false;
    while *lexer.peek() != Token::End {
        let token = lexer.advance()?;
        if let Some(name) = token.name().filter(|_| !is_decision) {
            match names.find(name) {
                Some(attribute) => next = attribute.number().max(next),
                None if !lexer::is_numbered(name) => words.push(name.to_owned()),
                None => {}
            }
        }
        is_decision = matches!(token, Token::Then | Token::Else);
    }
    for word in words {
        next += usize::from(next < MAX_VARIABLES && names.insert(Var::from_index(next), &word));
    }
    Ok(names)
}
