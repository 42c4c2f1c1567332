//! Operator expressions and decision lists. Nothing here recurses, so no input overflows the stack.

use super::lexer::{Lexer, Operator, Token};
use super::tree::Tree;
use super::{MAX_NESTING, ParseError, threshold};
use crate::error::Cause;
use crate::formats::Names;
use crate::logic::{ClassList, ClassRule, DecisionList, Expr, Formula, Label, Lit};

pub fn parse(text: &str, names: &Names) -> Result<Formula, ParseError> {
    let mut lexer = Lexer::new(text, |cut| names.find(cut).is_some())?;
    let (formula, next) = if *lexer.peek() == Token::If {
        let decision =
            |lexer: &mut Lexer| lexer.constant()?.ok_or_else(|| lexer.expected("0 or 1"));
        let (rules, default) = rules(&mut lexer, names, decision)?;
        (Formula::DecisionList(DecisionList::new(rules, default)), "the end of the list")
    } else if threshold::is_next(lexer.clone())? {
        (threshold::parse(&mut lexer, names)?, "the end of the inequality")
    } else {
        (expression(&mut lexer, names)?.into(), "an operator or the end of the formula")
    };
    lexer.expect(&Token::End, next)?;
    Ok(formula)
}

/// A list whose rules name classes, and those in order of appearance.
pub fn class_list(text: &str, names: &Names) -> Result<(ClassList, Vec<String>), ParseError> {
    let (mut lexer, mut classes) = (Lexer::new(text, |_| true)?, Vec::new());
    let class = |lexer: &mut Lexer| {
        let name = match lexer.peek() {
            Token::Name(name) => name.to_string(),
            Token::Number(number) => (*number).to_owned(),
            _ => return Err(lexer.expected("a class, such as 2, cat or \"sea lion\"")),
        };
        let place = classes.iter().position(|known| *known == name).unwrap_or(classes.len());
        let limit = || {
            lexer.error(Cause::Limit {
                what: "the number of classes".into(),
                limit: Label::MAX.into(),
            })
        };
        let label = Label::try_from(place + 1).map_err(|_| limit())? - 1;
        classes.extend((place == classes.len()).then_some(name));
        lexer.advance().map(|_| label)
    };
    let (rules, default) = rules(&mut lexer, names, class)?;
    lexer.expect(&Token::End, "the end of the list")?;
    let rules = rules.into_iter().map(|(test, then)| ClassRule { test, then }).collect();
    Ok((ClassList { rules, default }, classes))
}

/// The rules of a list, and its default.
type Rules<T> = (Vec<(Vec<Lit>, T)>, T);

fn rules<T>(
    lexer: &mut Lexer,
    names: &Names,
    mut decision: impl FnMut(&mut Lexer) -> Result<T, ParseError>,
) -> Result<Rules<T>, ParseError> {
    let mut rules = Vec::new();
    while lexer.accept(&Token::If)? {
        let test = match expression(lexer, names)?.into() {
            Formula::Dnf { terms } if terms.len() == 1 => terms,
            _ => {
                let why = "the test of a rule must be literals joined by &";
                return Err(lexer.error(Cause::Syntax(why.into())));
            }
        };
        lexer.expect(&Token::Then, "`then`")?;
        rules.push((test[0].to_vec(), decision(lexer)?));
        lexer.expect(&Token::Else, "`else`")?;
    }
    Ok((rules, decision(lexer)?))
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
    let is_below = matches!(lexer.peek(), Token::Below(_));
    if let Some(attribute) = lexer.attribute(names)? {
        return Ok(Expr::Lit(attribute.lit(negated == is_below)));
    }
    let value =
        lexer.constant()?.ok_or_else(|| lexer.expected("an attribute, 0, 1, `!` or `(`"))?;
    Ok(Expr::constant(value != negated))
}
