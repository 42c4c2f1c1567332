//! Sparse lines: `2 3*|1` is the row in which x2 is 1, x3 is masked and the rest are 0.

use itertools::Itertools;

use super::{excerpt, number, split_label, tokens};
use crate::error::Cause;
use crate::logic::{Sample, Var};

/// The version that is written, and the newest that is read.
pub(super) const VERSION: i64 = 1;

/// A reduction has two attributes for each variable of a formula.
const MAX_WIDTH: usize = 2 * crate::logic::MAX_VARIABLES;

/// The width that the line `p sparse VERSION WIDTH` declares; `None` for a comment.
pub(super) fn header(line: &[u8]) -> Result<Option<usize>, Cause> {
    let Some((text, _)) = split_label(line)? else { return Ok(None) };
    let numbers = match tokens(text).collect_array() {
        Some([b"p", b"sparse", version, width]) => number(version).zip(number(width)),
        _ => None,
    };
    match numbers {
        Some((VERSION, width)) if width <= MAX_WIDTH as i64 => Ok(Some(width as usize)),
        Some((VERSION, _)) => Err(Cause::Limit { what: "the width".into(), limit: MAX_WIDTH }),
        Some((version, _)) => {
            Err(Cause::Version { found: version.unsigned_abs(), known: VERSION.unsigned_abs() })
        }
        None => Err(Cause::Syntax(format!("expected the header `p sparse {VERSION} WIDTH`"))),
    }
}

/// Appends the row in `line`, if there is one. `cells` is scratch space.
pub(super) fn push(
    line: &[u8],
    cells: &mut Vec<(Var, bool)>,
    sample: &mut Sample,
) -> Result<(), Cause> {
    let Some((text, label)) = split_label(line)? else { return Ok(()) };
    cells.clear();
    for token in tokens(text) {
        let digits = token.strip_suffix(b"*");
        let in_range = |&number: &i64| (1..=sample.width() as i64).contains(&number);
        let Some(attribute) = number(digits.unwrap_or(token)).filter(in_range) else {
            let (token, width) = (excerpt(token), sample.width());
            return Err(Cause::Syntax(format!(
                "{token:?} is not a cell: write N for a 1 or N* for a masked cell, with N from 1 to {width}"
            )));
        };
        cells.push((Var::from_index(attribute as usize - 1), digits.is_some()));
    }
    cells.sort_unstable();
    if let Some(pair) = cells.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0] != pair[1]) {
        return Err(Cause::Content(format!("{} is both 1 and masked", pair[0].0)));
    }
    let those = |masked| cells.iter().filter(move |cell| cell.1 == masked).map(|cell| cell.0);
    sample.push_cells(those(false), those(true), label);
    Ok(())
}
