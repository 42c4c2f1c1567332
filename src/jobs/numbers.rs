//! Learning from numeric columns, with every cut in reach.
//!
//! All the cuts of a large table are too many. So the learner gets a few rows with all of their
//! cuts, and then more of the rows that its answer gets wrong. What fits no few rows fits no table,
//! and what is least for a few and fits all is least for all.

use itertools::Itertools;

use crate::error::{Result, Undecided};
use crate::formats::table::{Coding, Cuts, Frame, Table};
use crate::learn::{Checked, Goal, Outcome};
use crate::logic::{Formula, Hypothesis, Sample};
use crate::run::Deadline;
use crate::search::conflicts;

/// The rows of the first round, and the fewest that a later one adds.
const FIRST_ROWS: usize = 32;

/// The most rows times cuts in a round.
const MAX_CELLS: usize = 1 << 31;

pub enum Settled {
    /// A hypothesis over the attributes of this coding that fits every row. Its score is of some only.
    Fits(Checked, Coding),
    /// No hypothesis fits these rows, which make this sample.
    None(Vec<usize>, Sample),
}

/// Runs `learn` in rounds, the last of them for `goal`.
pub fn learn(
    frame: &Frame,
    goal: Goal,
    deadline: Deadline,
    learn: impl Fn(&Sample, Goal) -> Result<Outcome>,
) -> Result<Settled> {
    let labelled = frame.labels().iter().positions(Option::is_some).collect_vec();
    let spread = |rows: &[usize], most: usize| {
        rows.iter().copied().step_by(rows.len().div_ceil(most).max(1)).collect_vec()
    };
    let (mut rows, mut cuts) = (spread(&labelled, FIRST_ROWS), Cuts::Every);
    // A proof that nothing is smaller is worth its time only once something is known to fit.
    let (mut aim, mut known) = (if goal == Goal::Minimal { Goal::Small } else { goal }, None);
    loop {
        let round = || {
            deadline.check()?;
            let coding = frame.coding_for(&rows, cuts);
            if coding.numeric().1.saturating_mul(rows.len()) > MAX_CELLS {
                return Err(
                    Undecided::TooLarge { what: "rows times cuts", limit: MAX_CELLS }.into()
                );
            }
            let Table { sample, coding, .. } = frame.table(coding, &rows)?;
            let Outcome::Fits(found) = learn(&sample, aim)? else { return Ok(Err(sample)) };
            let (coding, hypothesis) = coding.trimmed(&found.hypothesis.into());
            let hypothesis = formula(hypothesis);
            // A hypothesis that is known to fit is not lost to the clock.
            let deadline = if rows.len() == labelled.len() { Deadline::NEVER } else { deadline };
            let wrong =
                conflicts(&hypothesis, &frame.table(coding.clone(), &labelled)?.sample, deadline)?;
            Ok::<_, crate::Error>(Ok((Checked { hypothesis, ..found }, coding, wrong)))
        };
        match round() {
            Err(error) => return known.filter(|_| error.is_undecided()).ok_or(error),
            Ok(Err(sample)) if cuts == Cuts::Exhaustive => return Ok(Settled::None(rows, sample)),
            Ok(Err(_)) => cuts = Cuts::Exhaustive,
            Ok(Ok((found, coding, wrong))) if wrong.is_empty() => {
                if aim == goal || found.is_minimal {
                    let smaller = |known: &Settled| matches!(known, Settled::Fits(known, _) if known.hypothesis.size() <= found.hypothesis.size());
                    return Ok(match known.filter(smaller) {
                        Some(Settled::Fits(known, coding)) => {
                            Settled::Fits(Checked { is_minimal: found.is_minimal, ..known }, coding)
                        }
                        _ => Settled::Fits(found, coding),
                    });
                }
                (aim, cuts, known) = (goal, Cuts::Exhaustive, Some(Settled::Fits(found, coding)));
            }
            Ok(Ok((.., wrong))) => {
                rows.extend(
                    spread(&wrong, FIRST_ROWS.max(rows.len() / 2))
                        .into_iter()
                        .map(|at| labelled[at]),
                );
                rows.sort_unstable();
            }
        }
    }
}

fn formula(hypothesis: Hypothesis) -> Formula {
    let Hypothesis::Formula(formula) = hypothesis else {
        unreachable!("renumbering keeps the form")
    };
    formula
}
