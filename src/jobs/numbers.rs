//! Learning from numeric columns, with every cut in reach.
//!
//! All the cuts of a large table are too many. So the learner gets a few rows with all of their
//! cuts, and then more of the rows that its answer gets wrong. What fits no few rows fits no table,
//! and what is least for a few and fits all is least for all.

use std::borrow::Cow;

use itertools::Itertools;

use crate::error::{Result, Undecided};
use crate::eval;
use crate::eval::Score;
use crate::formats::table::{Coding, Cuts, Frame, Table};
use crate::learn::{Checked, Goal, Outcome};
use crate::logic::{Formula, Hypothesis, Sample};
use crate::run::Deadline;

/// The rows of the first round, and the fewest that a later one adds.
const FIRST_ROWS: usize = 32;

/// The most rows times cuts in a round.
const MAX_CELLS: usize = 1 << 31;

pub enum Settled<'a> {
    /// A hypothesis over the attributes of this coding that fits every row.
    Fits(Checked, Coding),
    /// No hypothesis fits these rows, which make this sample.
    None(Vec<usize>, Cow<'a, Sample>),
}

/// What the learner makes of some rows.
enum Round {
    /// Its hypothesis fits the other rows too.
    Fits(Checked, Coding),
    /// It conflicts with these.
    Misses(Vec<usize>),
    None(Sample),
}

/// Runs `learn` in rounds, the last of them for `goal`.
pub fn learn(
    frame: &Frame,
    goal: Goal,
    deadline: Deadline,
    learn: impl Fn(&Sample, Goal) -> Result<Outcome>,
) -> Result<Settled<'static>> {
    let labelled = frame.labels().iter().positions(Option::is_some).collect_vec();
    let spread = |rows: &[usize], most: usize| {
        rows.iter().copied().step_by(rows.len().div_ceil(most).max(1)).collect_vec()
    };
    let round = |rows: &[usize], cuts: Cuts, aim: Goal| -> Result<Round> {
        deadline.check()?;
        let coding = frame.coding_for(rows, cuts);
        if coding.numeric().1.saturating_mul(rows.len()) > MAX_CELLS {
            return Err(Undecided::TooLarge { what: "rows times cuts", limit: MAX_CELLS }.into());
        }
        let Table { sample, coding, .. } = frame.table(coding, rows)?;
        let Outcome::Fits(found) = learn(&sample, aim)? else { return Ok(Round::None(sample)) };
        let (coding, hypothesis) = coding.trimmed(&found.hypothesis.into());
        let (hypothesis, all) =
            (formula(hypothesis), frame.table(coding.clone(), &labelled)?.sample);
        // A hypothesis that is known to fit is not lost to the clock.
        let deadline = if rows.len() == labelled.len() { Deadline::NEVER } else { deadline };
        let values = eval::values(&hypothesis, &all, deadline)?;
        let score = Score::of(&values, all.labels());
        if score.conflicts == 0 {
            return Ok(Round::Fits(Checked { hypothesis, score, ..found }, coding));
        }
        let wrong = values
            .iter()
            .zip(all.labels())
            .positions(|(value, &label)| value.conflicts_with(label));
        Ok(Round::Misses(wrong.map(|at| labelled[at]).collect()))
    };

    let (mut rows, mut cuts) = (spread(&labelled, FIRST_ROWS), Cuts::Every);
    // A proof that nothing is smaller is worth its time only once something is known to fit.
    let mut aim = if goal == Goal::Minimal { Goal::Small } else { goal };
    let mut known: Option<(Checked, Coding)> = None;
    loop {
        match round(&rows, cuts, aim) {
            Err(error) => {
                let (found, coding) = known.filter(|_| error.is_undecided()).ok_or(error)?;
                return Ok(Settled::Fits(found, coding));
            }
            Ok(Round::None(sample)) if cuts == Cuts::Exhaustive => {
                return Ok(Settled::None(rows, Cow::Owned(sample)));
            }
            Ok(Round::None(_)) => cuts = Cuts::Exhaustive,
            Ok(Round::Fits(found, coding)) if aim == goal || found.is_minimal => {
                // Of two that are as small, the earlier has the plainer cuts.
                let (is_minimal, size) = (found.is_minimal, found.hypothesis.size());
                let earlier = known.filter(|(known, _)| known.hypothesis.size() <= size);
                let (best, coding) = earlier.unwrap_or((found, coding));
                return Ok(Settled::Fits(Checked { is_minimal, ..best }, coding));
            }
            Ok(Round::Fits(found, coding)) => {
                (aim, cuts, known) = (goal, Cuts::Exhaustive, Some((found, coding)))
            }
            Ok(Round::Misses(wrong)) => {
                rows.extend(spread(&wrong, FIRST_ROWS.max(rows.len() / 2)));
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
