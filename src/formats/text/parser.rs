//! Operator expressions and decision lists. Nothing here recurses, so no input overflows the stack.

use super::lexer::{Lexer, Operator, Token};
use super::tree::Tree;
use super::{MAX_NESTING, ParseError, threshold};
use crate::error::Cause;
use crate::formats::Names;
use crate::logic::{DecisionList, Expr, Formula};

pub fn parse(text: &str, names: &Names) -> Result<Formula, ParseError> {
    let mut lexer = Lexer::new(text)?;
    let (formula, next) = if *lexer.peek() == Token::If {
        (Formula::DecisionList(decision_list(&mut lexer, names)?), "the end of the list")
    } else if threshold::is_next(lexer.clone())? {
        (threshold::parse(&mut lexer, names)?, "the end of the inequality")
    } else {
        (expression(&mut lexer, names)?.into(), "an operator or the end of the formula")
    };
    lexer.expect(&Token::End, next)?;
    Ok(formula)
}

fn decision_list(lexer: &mut Lexer, names: &Names) -> Result<DecisionList, ParseError> {
    let decision = |lexer: &mut Lexer| lexer.constant()?.ok_or_else(|| lexer.expected("0 or 1"));
    let mut list = DecisionList::default();
    while lexer.accept(&Token::If)? {
        let test = match expression(lexer, names)?.into() {
            Formula::Dnf { terms } if terms.len() == 1 => terms,
            _ => {
                let why = "the test of a rule must be literals joined by &";
                return Err(lexer.error(Cause::Syntax(why.into())));
            }
        };
        lexer.expect(&Token::Then, "`then`")?;
        list.push(test[0].iter().copied(), decision(lexer)?);
        lexer.expect(&Token::Else, "`else`")?;
    }
    list.default = decision(lexer)?;
    Ok(list)
}

/// Dijkstra's shunting yard.
fn expression(lexer: &mut Lexer, names: &Names) -> Result<Expr, ParseError> {
    // Left operands that wait for their right ones, and for each open bracket how many were
    // waiting before it and whether it is negated.
    let mut waiting: Vec<(Tree, Operator)> = Vec::new();
    let mut brackets: Vec<(usize, bool)> = Vec::new();
    loop {
        let mut negated = false;
        while lexer.accept(&Token::Not)? {
            negated = !negated;
        }
        if lexer.accept(&Token::Open)? {
            brackets.push((waiting.len(), negated));
            continue;
        }
        let mut tree = Tree::leaf(leaf(lexer, names, negated)?);
        let operator = loop {
            let next = if let Token::Binary(next) = *lexer.peek() { Some(next) } else { None };
            let floor = brackets.last().map_or(0, |&(floor, _)| floor);
            let binds_first = |&mut (_, earlier): &mut (Tree, Operator)| {
                Some(earlier) > next || (Some(earlier) == next && earlier != Operator::Implies)
            };
            while waiting.len() > floor
                && let Some((left, operator)) = waiting.pop_if(binds_first)
            {
                tree = left.join(operator, tree);
                if tree.depth() > MAX_NESTING {
                    let what = "the nesting of operators".into();
                    return Err(lexer.error(Cause::Limit { what, limit: MAX_NESTING }));
                }
            }
            if let Some(operator) = next {
                break operator;
            }
            let Some((_, negated)) = brackets.pop() else { return Ok(tree.into_expr()) };
            lexer.expect(&Token::Close, "an operator or `)`")?;
            tree = if negated { !tree } else { tree };
        };
        lexer.advance()?;
        waiting.push((tree, operator));
    }
}

fn leaf(lexer: &mut Lexer, names: &Names, negated: bool) -> Result<Expr, ParseError> {
    if let Some(attribute) = lexer.attribute(names)? {
        return Ok(Expr::Lit(attribute.lit(!negated)));
    }
    let value =
        lexer.constant()?.ok_or_else(|| lexer.expected("an attribute, 0, 1, `!` or `(`"))?;
    Ok(Expr::constant(value != negated))
}
