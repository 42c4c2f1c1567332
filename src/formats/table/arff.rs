//! ARFF, as Weka reads it.

use itertools::Itertools;

use super::cell::ABSENT;
use super::layout::{Header, listed};
use super::record::{MAX_COLUMNS, Record, Records};
use super::tokens::{Token, tokens};
use crate::error::{Cause, ReadError};
use crate::words::decoded;

/// What `@attribute` says of a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Declaration {
    Nominal(Vec<String>),
    Numeric,
    /// A string or a date.
    Text,
}

impl Declaration {
    pub fn values(&self) -> &[String] {
        if let Self::Nominal(values) = self { values } else { &[] }
    }

    /// The fault, if the column `name` cannot hold `text`, which may be a `number`.
    pub fn rules_out(&self, name: &str, text: &str, number: Option<f64>) -> Option<Cause> {
        let expected = match self {
            Self::Numeric if number.is_none() => "no number".to_owned(),
            Self::Nominal(values) if !values.iter().any(|value| value == text) => {
                format!("none of its declared values {}", listed(values))
            }
            _ => return None,
        };
        Some(Cause::Content(format!(
            "{text:?} in the column {name:?} is {expected}; if it marks a missing cell, name it with the option `missing`"
        )))
    }
}

/// Whether the first word of `text` is `keyword`, in any letter case.
pub fn starts_with(text: &[u8], keyword: &str) -> bool {
    text.trim_ascii_start()
        .get(..keyword.len())
        .is_some_and(|word| word.eq_ignore_ascii_case(keyword.as_bytes()))
}

fn syntax<T>(cause: impl Into<String>) -> Result<T, Cause> {
    Err(Cause::Syntax(cause.into()))
}

/// Reads up to the first row. That may stand on the line of `@data`, which [`row`] passes over.
pub fn header(records: &mut Records) -> Result<Header, ReadError> {
    let (mut names, mut first, mut record) = (Vec::new(), None, Record::default());
    // A list of values may go on for several lines.
    let (mut statement, mut line) = (Vec::new(), 0);
    while !starts_with(records.peek()?, "@data") {
        if !records.next_line(&mut record)? {
            return Err(
                records.error(None, Cause::Syntax("the ARFF file has no @data line".into()))
            );
        }
        records.pass();
        let text = records.text().trim_ascii_start();
        if statement.is_empty() {
            line = record.line;
            if !starts_with(text, "@attribute") {
                continue;
            }
        }
        let known = statement.len();
        for token in tokens(text, b',', true) {
            let token = token.map_err(|cause| records.error(record.line, cause))?;
            statement.push(Token { text: token.text.into_owned().into(), ..token });
        }
        if statement.get(2).is_some_and(|open| open.is("{"))
            && !statement[known..].iter().any(|close| close.is("}"))
        {
            continue;
        }
        let (name, declaration) =
            declare(&std::mem::take(&mut statement)).map_err(|cause| records.error(line, cause))?;
        names.push(name);
        records.declarations.push(declaration);
        first.get_or_insert(line);
        if names.len() > MAX_COLUMNS {
            return Err(records.error(
                line,
                Cause::Limit { what: "the number of columns".into(), limit: MAX_COLUMNS },
            ));
        }
    }
    if !statement.is_empty() {
        return Err(
            records.error(line, Cause::Syntax("the list of values has no closing }".into()))
        );
    }
    if names.is_empty() {
        return Err(
            records.error(None, Cause::Syntax("the ARFF file has no @attribute line".into()))
        );
    }
    records.width = names.len();
    Ok(Header::new(names, first))
}

fn declare(statement: &[Token<'_>]) -> Result<(String, Declaration), Cause> {
    let [_, name, kind, rest @ ..] = statement else {
        return syntax("@attribute needs a name and a type");
    };
    let declaration = match decoded(&kind.text).to_lowercase().split('[').next().unwrap_or_default()
    {
        "{" => {
            let values = rest
                .iter()
                .take_while(|token| !token.is("}"))
                .filter(|token| !token.is("") && !token.is("?"));
            Declaration::Nominal(values.map(|token| decoded(&token.text)).unique().collect())
        }
        "numeric" | "real" | "integer" => Declaration::Numeric,
        "string" | "date" => Declaration::Text,
        "relational" => {
            return syntax(
                "a relational attribute is not read; save one row for each of its instances",
            );
        }
        other => {
            return syntax(format!(
                "the type {other:?} is not numeric, string, date or a list in braces; a name with a space needs quotes"
            ));
        }
    };
    Ok((decoded(&name.text), declaration))
}

/// Reads the cells of a dense or a sparse row, none for a comment. Returns the row's weight.
pub fn row(line: &[u8], declarations: &[Declaration], record: &mut Record) -> Result<f64, Cause> {
    let mut words: Vec<Token<'_>> = tokens(line, b',', true).try_collect()?;
    words.drain(..usize::from(words.first().is_some_and(|first| first.is("@data"))));
    let mut weight = 1.0;
    if let [_, .., open, number, close] = &words[..]
        && open.is("{")
        && close.is("}")
    {
        let Some(number) = super::cell::plain_number(&number.text) else {
            return syntax(format!("the weight {:?} is no number", decoded(&number.text)));
        };
        weight = number;
        words.truncate(words.len() - 3);
    }
    for word in words.iter_mut().filter(|word| word.is("?") || word.is("")) {
        word.text = ABSENT.into();
    }

    record.cells.clear();
    let (pairs, close) = match &words[..] {
        [open, pairs @ .., close] if open.is("{") => (pairs, close),
        dense => {
            dense.iter().for_each(|word| record.push(word));
            return Ok(weight);
        }
    };
    let (pairs, []) = pairs.as_chunks() else {
        return syntax("a sparse row needs a value after each index");
    };
    if !close.is("}") {
        return syntax("the sparse row has no closing }");
    }
    record.brace = Some(close.span.start);
    let mut pairs = pairs.iter().peekable();
    for (column, declaration) in declarations.iter().enumerate() {
        let is_here = |[index, _]: &&[Token<'_>; 2]| {
            str::from_utf8(&index.text).is_ok_and(|index| index.parse() == Ok(column))
        };
        // A cell that is left out is 0, which for a nominal column means its first value.
        let zero = declaration.values().first().map_or("0", String::as_str).as_bytes();
        let omitted = Token { text: zero.into(), is_quoted: false, span: 0..0 };
        record.push(pairs.next_if(is_here).map_or(&omitted, |[_, value]| value));
    }
    pairs.next().map_or(Ok(weight), |[index, _]| {
        let (index, last) = (decoded(&index.text), declarations.len() - 1);
        syntax(format!(
            "the index {index:?} is out of place: a sparse row counts up from 0 to {last}"
        ))
    })
}
