//! Printing a formula on one line.

use std::fmt;
use std::fmt::{Display, Formatter};

use num_traits::{One, Signed};

use super::lexer::{is_bare, is_bare_cut};
use crate::formats::Names;
use crate::logic::{DecisionList, Expr, Formula, Lists, Lit, Var, WideThreshold};
use crate::words::printable;

/// The text of `formula` on one line, with the attributes called by `names`.
pub fn display<'a>(formula: &'a Formula, names: &'a Names) -> impl Display + 'a {
    let has_cuts = match formula {
        Formula::Threshold(_) | Formula::WideThreshold(_) => false,
        Formula::DecisionList(_) => true,
        _ => {
            !matches!(formula.literals()[..], [only] if super::is_inequality(&names.name(only.var())))
        }
    };
    fmt::from_fn(move |out| Printer { out, names, has_cuts }.formula(formula))
}

/// The text of a rule's test.
pub fn term(test: &[Lit], names: &Names) -> String {
    fmt::from_fn(|out| {
        Printer { out, names, has_cuts: true }.chain(test.iter().copied(), AND, false, Printer::lit)
    })
    .to_string()
}

/// The text of a rule's class.
pub fn class(name: &str) -> String {
    let is_number = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
    if is_bare(name) || is_number { name.to_owned() } else { quoted(name) }
}

fn quoted(name: &str) -> String {
    printable(&serde_json::Value::from(name).to_string()).into_owned()
}

/// An operator's sign, and its value on no operands.
type Chain = (&'static str, &'static str);
const AND: Chain = (" & ", "1");
const OR: Chain = (" | ", "0");
const XOR: Chain = (" ^ ", "0");

struct Printer<'a, 'f> {
    out: &'a mut Formatter<'f>,
    names: &'a Names,
    /// Whether a cut needs no quotes.
    has_cuts: bool,
}

impl Printer<'_, '_> {
    fn formula(&mut self, formula: &Formula) -> fmt::Result {
        match formula {
            Formula::Cnf { clauses } => self.normal_form(clauses, AND, OR),
            Formula::Dnf { terms } => self.normal_form(terms, OR, AND),
            Formula::Parity { attributes } => {
                self.chain(attributes.iter().copied(), XOR, false, Self::attribute)
            }
            Formula::DecisionList(list) => self.decision_list(list),
            Formula::Threshold(function) => self.threshold(&function.into()),
            Formula::WideThreshold(function) => self.threshold(function),
            Formula::Nested { formula } => self.expr(formula, false),
        }
    }

    /// Joins `operands`. The chain is bracketed if it is `inner` and has several.
    fn chain<T>(
        &mut self,
        operands: impl ExactSizeIterator<Item = T>,
        (sign, empty): Chain,
        inner: bool,
        mut write: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        let (open, close) = match operands.len() {
            0 => (empty, ""),
            2.. if inner => ("(", ")"),
            _ => ("", ""),
        };
        self.out.write_str(open)?;
        for (index, operand) in operands.enumerate() {
            self.out.write_str(if index == 0 { "" } else { sign })?;
            write(self, operand)?;
        }
        self.out.write_str(close)
    }

    fn normal_form(&mut self, lists: &Lists<Lit>, outer: Chain, inner: Chain) -> fmt::Result {
        self.chain(lists.iter(), outer, false, |this, list| {
            this.chain(list.iter().copied(), inner, lists.len() > 1, Self::lit)
        })
    }

    fn decision_list(&mut self, list: &DecisionList) -> fmt::Result {
        for (test, decision) in list.rules() {
            self.out.write_str("if ")?;
            self.chain(test.iter().copied(), AND, false, Self::lit)?;
            write!(self.out, " then {} else ", u8::from(decision))?;
        }
        write!(self.out, "{}", u8::from(list.default))
    }

    fn threshold(&mut self, function: &WideThreshold) -> fmt::Result {
        let mut first = true;
        for (&attribute, weight) in &function.weights {
            let signs = if std::mem::take(&mut first) { ["", "-"] } else { [" + ", " - "] };
            self.out.write_str(signs[usize::from(weight.is_negative())])?;
            if !weight.magnitude().is_one() {
                write!(self.out, "{}*", weight.magnitude())?;
            }
            self.attribute(attribute)?;
        }
        write!(self.out, "{} >= {}", if first { "0" } else { "" }, function.threshold)
    }

    fn expr(&mut self, expr: &Expr, inner: bool) -> fmt::Result {
        let chain = match expr {
            Expr::Lit(lit) => return self.lit(*lit),
            Expr::Not(child) => {
                return self.out.write_str("!").and_then(|()| self.expr(child, true));
            }
            Expr::And(_) => AND,
            Expr::Or(_) => OR,
            Expr::Xor(_) => XOR,
        };
        self.chain(expr.children().iter(), chain, inner, |this, child| this.expr(child, true))
    }

    fn lit(&mut self, lit: Lit) -> fmt::Result {
        self.out.write_str(if lit.is_positive() { "" } else { "!" })?;
        self.attribute(lit.var())
    }

    fn attribute(&mut self, attribute: Var) -> fmt::Result {
        let mut name = self.names.name(attribute);
        // Where another column is called `x3`, an unnamed third one is `x03`.
        while self.names.find(&name).is_some_and(|found| found != attribute) {
            name.to_mut().insert(1, '0');
        }
        if is_bare(&name) || self.has_cuts && is_bare_cut(&name) {
            self.out.write_str(&name)
        } else {
            self.out.write_str(&quoted(&name))
        }
    }
}
