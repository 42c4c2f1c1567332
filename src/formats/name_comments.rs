//! The names that DIMACS comments give to variables, as in `c 12 NAME`, `c 12$ NAME bool` or `c 12 Air Bag`.

use super::Names;
use crate::logic::{Cnf, Lit, Var};

/// The types of Kconfig and CDL, as in `hidden_bool` too. One of them, and any value after it, may follow a name.
const TYPES: [&str; 6] = ["bool", "tristate", "nonbool", "string", "int", "hex"];
/// What a comment such as `c 91 clauses` counts.
const COUNTED: [&str; 4] = ["variables", "vars", "clauses", "literals"];

#[derive(Default)]
pub struct NameComments {
    plain: Names,
    /// Numbers and phrases, which may be remarks. They never displace a plain name.
    doubtful: Vec<(Var, String)>,
}

impl NameComments {
    pub fn read(&mut self, comment: &str) {
        let words: Vec<&str> = comment.split_whitespace().collect();
        let ["c", number, rest @ ..] = &words[..] else { return };
        let lit = number.trim_end_matches('$').parse().ok().and_then(Lit::from_dimacs);
        let Some(variable) = lit.filter(|lit| lit.is_positive()).map(Lit::var) else { return };
        let is_type = |word: &&str| TYPES.contains(&word.rsplit('_').next().unwrap_or(word));
        let is_number = |word: &&str| word.parse::<i64>().is_ok();
        let length = rest.iter().skip(1).position(is_type).map_or(rest.len(), |at| at + 1);
        match &rest[..length] {
            [name] if name.contains(|symbol: char| symbol.is_alphabetic() || symbol == '_') => {
                _ = self.plain.insert(variable, name)
            }
            // A clause that was commented out.
            [clause @ .., "0"] if length == rest.len() && clause.iter().all(is_number) => {}
            [first, _, ..] if COUNTED.iter().any(|noun| first.to_lowercase().starts_with(noun)) => {
            }
            [first, ..] if first.starts_with(['=', ':', '-']) => {}
            name @ [_, _, ..] if name.iter().all(is_number) => {}
            [] => {}
            name => self.doubtful.push((variable, name.join(" "))),
        }
    }

    /// The names of the variables of `cnf`.
    pub fn names(self, cnf: &Cnf) -> Names {
        let mut names = self.plain;
        names.truncate(cnf.variables());
        // `c 20 91`, alone, repeats the header.
        if let [(variable, name)] = &self.doubtful[..]
            && names.is_empty()
            && (variable.number(), name.parse()) == (cnf.variables(), Ok(cnf.clauses().len()))
        {
            return names;
        }
        // Prose such as `c 2 colours a node` counts only among names for most of the variables.
        let is_model = 2 * (names.iter().count() + self.doubtful.len()) > cnf.variables().max(2);
        for (variable, name) in &self.doubtful {
            if variable.index() < cnf.variables()
                && (is_model || !name.starts_with(char::is_lowercase))
            {
                names.insert(*variable, name);
            }
        }
        names
    }
}
