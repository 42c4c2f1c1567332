//! Linear inequalities, such as `2*x1 - x2 >= 1`. Decimal fractions are scaled to integers exactly.

use super::ParseError;
use super::lexer::{Lexer, Token};
use crate::formats::{Cause, Names};
use crate::logic::{Threshold, Var};

/// `digits / 10^decimals` times an attribute, or alone.
struct Summand {
    digits: i128,
    decimals: u32,
    attribute: Option<Var>,
}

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

pub fn parse(lexer: &mut Lexer, names: &Names) -> Result<Threshold, ParseError> {
    let left = sum(lexer, names)?;
    let Token::Compare { greater, strict } = *lexer.peek() else {
        return Err(lexer.expected("`+`, `-` or a comparison such as `>=`"));
    };
    lexer.advance()?;
    let right = sum(lexer, names)?;
    let (more, less) = if greater { (left, right) } else { (right, left) };
    in_integers(&more, &less, strict).ok_or_else(|| too_large(lexer))
}

fn too_large(lexer: &Lexer) -> ParseError {
    lexer.error(Cause::Content("the weights and the threshold must fit 64-bit integers".into()))
}

fn sum(lexer: &mut Lexer, names: &Names) -> Result<Vec<Summand>, ParseError> {
    let mut summands = Vec::new();
    while summands.is_empty() || matches!(lexer.peek(), Token::Plus | Token::Minus) {
        let mut sign = 1;
        while matches!(lexer.peek(), Token::Plus | Token::Minus) {
            sign *= if lexer.advance()? == Token::Minus { -1 } else { 1 };
        }
        let number = number(lexer)?;
        let is_product = number.is_some() && lexer.accept(&Token::Times)?;
        let attribute = lexer.attribute(names)?;
        if attribute.is_none() && (is_product || number.is_none()) {
            return Err(lexer.expected("a number or a weighted attribute, such as 2*x1"));
        }
        let (digits, decimals) = number.unwrap_or((1, 0));
        summands.push(Summand { digits: sign * digits, decimals, attribute });
    }
    Ok(summands)
}

/// Takes the next token if it is a number: its digits, and how many stand after the point.
fn number(lexer: &mut Lexer) -> Result<Option<(i128, u32)>, ParseError> {
    let Token::Number(text) = *lexer.peek() else { return Ok(None) };
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if fraction.contains('.') {
        return Err(lexer.expected("a number"));
    }
    let fraction = fraction.trim_end_matches('0');
    let digits = format!("{whole}{fraction}").parse().map_err(|_| too_large(lexer))?;
    lexer.advance()?;
    Ok(Some((digits, fraction.len() as u32)))
}

/// The function `more >= less`, or `more > less` if `strict`; `None` on overflow.
fn in_integers(more: &[Summand], less: &[Summand], strict: bool) -> Option<Threshold> {
    let all = || more.iter().map(|summand| (summand, 1)).chain(less.iter().map(|s| (s, -1)));
    let decimals = all().map(|(summand, _)| summand.decimals).max()?;
    let width = all().filter_map(|(summand, _)| summand.attribute).max().map_or(0, Var::number);
    let mut function = Threshold { weights: vec![0; width], threshold: strict.into() };
    for (summand, side) in all() {
        let scale = 10i128.checked_pow(decimals - summand.decimals)?;
        let (total, side) = match summand.attribute {
            Some(attribute) => (&mut function.weights[attribute.index()], side),
            None => (&mut function.threshold, -side),
        };
        let value = summand.digits.checked_mul(side * scale)?;
        *total = value.checked_add((*total).into())?.try_into().ok()?;
    }
    Some(function)
}
