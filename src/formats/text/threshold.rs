//! Linear inequalities, such as `2*x1 - 1e-3*x2 >= 0.5`.

use super::ParseError;
use super::lexer::{Lexer, Token};
use crate::formats::Names;
use crate::logic::{Decimal, Formula, Var};

/// A number times an attribute, or alone.
type Summand = (Decimal, Option<Var>);

/// Whether a sum and a comparison come next.
pub fn is_next(mut lexer: Lexer) -> Result<bool, ParseError> {
    loop {
        match lexer.advance()? {
            Token::Compare { .. } | Token::Plus | Token::Times => return Ok(true),
            Token::Name(_) | Token::Number(_) | Token::Minus => {}
            _ => return Ok(false),
        }
    }
}

pub fn parse(lexer: &mut Lexer, names: &Names) -> Result<Formula, ParseError> {
    let left = sum(lexer, names)?;
    let Token::Compare { greater, strict } = *lexer.peek() else {
        return Err(lexer.expected("`+`, `-` or a comparison such as `>=`"));
    };
    lexer.advance()?;
    let right = sum(lexer, names)?;
    let (mut difference, less) = if greater { (left, right) } else { (right, left) };
    difference.extend(less.into_iter().map(|(number, attribute)| (-number, attribute)));
    Ok(Formula::inequality(&difference, strict))
}

fn sum(lexer: &mut Lexer, names: &Names) -> Result<Vec<Summand>, ParseError> {
    let mut summands = Vec::new();
    while summands.is_empty() || matches!(lexer.peek(), Token::Plus | Token::Minus) {
        let mut is_negated = false;
        while matches!(lexer.peek(), Token::Plus | Token::Minus) {
            is_negated ^= lexer.advance()? == Token::Minus;
        }
        let number = number(lexer)?;
        let is_product = number.is_some() && lexer.accept(&Token::Times)?;
        let attribute = lexer.attribute(names)?;
        if attribute.is_none() && (is_product || number.is_none()) {
            return Err(lexer.expected("a number or a weighted attribute, such as 2*x1"));
        }
        let number = number.unwrap_or_else(|| Decimal { digits: 1.into(), exponent: 0 });
        summands.push((if is_negated { -number } else { number }, attribute));
    }
    Ok(summands)
}

/// Takes the next token if it is a number.
fn number(lexer: &mut Lexer) -> Result<Option<Decimal>, ParseError> {
    let Token::Number(text) = *lexer.peek() else { return Ok(None) };
    let number =
        Decimal::parse(text).ok_or_else(|| lexer.expected("a number of at most 1,100 digits"))?;
    lexer.advance().map(|_| Some(number))
}
