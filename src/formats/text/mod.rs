//! Formulas as text. Whatever [`display`] prints, [`parse`] reads back in the same class.
//!
//! | Form | Example |
//! |---|---|
//! | Operators, tightest first `!` `&` `^` `\|` `->` `<->` | `(x2 \| !x4) ^ x7` |
//! | Decision list | `if x1 & !x2 then 1 else if x3 then 0 else 1` |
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

use super::{Cause, Names, ReadError};
use crate::logic::{Formula, MAX_VARIABLES, Var};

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
    let mut names = Names::default();
    let (mut lexer, mut next, mut words) = (Lexer::new(text)?, 0, Vec::new());
    while *lexer.peek() != Token::End {
        if let Token::Name(name) = lexer.advance()? {
            match names.find(&name) {
                Some(attribute) => next = attribute.number().max(next),
                None if !lexer::is_numbered(&name) => words.push(name),
                None => {}
            }
        }
    }
    for word in words {
        next += usize::from(next < MAX_VARIABLES && names.insert(Var::from_index(next), &word));
    }
    Ok((parse(text, &names)?, names))
}
