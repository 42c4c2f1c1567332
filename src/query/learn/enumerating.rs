//! LEARNER1 and LEARNER2, Figures 1 and 2 of the paper.
//!
//! LEARNER2 departs from the paper in two ways. It verifies a hypothesis adaptively, since a fixed
//! set of specifying queries can be exponentially larger, and it keeps the answers that it got
//! under earlier guesses of the size.

use super::evidence::{Exchange, explain};
use crate::logic::{bits, number_of};
use crate::query::{ConceptClass, Dialogue, Fraction, Progress, QueryError, choose};

/// The one concept that fits all answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identified {
    /// Its number in the class.
    pub concept: usize,
    /// The greatest δ for which each of LEARNER1's queries was δ-good, if it asked any.
    pub goodness: Option<Fraction>,
    /// LEARNER2's last guess of the size.
    pub size_guess: Option<usize>,
}

/// Theorem 1: ⌈ln |C| / δ⌉ queries that are δ-good leave at most one of `concepts` candidates.
pub fn theorem1_bound(concepts: usize, goodness: Fraction) -> usize {
    ((concepts as f64).ln() * *goodness.denom() as f64 / *goodness.numer() as f64).ceil() as usize
}

/// LEARNER1: asks the best query until one concept of `class` is left.
///
/// # Errors
/// If the oracles cannot separate the last candidates, no concept fits the answers, the teacher
/// fails or time is up.
pub fn learner1(class: &ConceptClass, dialogue: &mut Dialogue) -> Result<Identified, QueryError> {
    let mut run = Run::new(class, dialogue)?;
    let concept = run.narrow(&class.all(), None)?.expect("an empty class ends the run earlier");
    Ok(Identified { concept, goodness: run.goodness, size_guess: None })
}

/// LEARNER2: runs LEARNER1 on the concepts of size at most m = 1, 2, 4, …, and verifies its result.
///
/// # Errors
/// As for [`learner1`].
pub fn learner2(class: &ConceptClass, dialogue: &mut Dialogue) -> Result<Identified, QueryError> {
    let mut run = Run::new(class, dialogue)?;
    let sizes = (0..class.len()).map(|concept| run.check_time().map(|()| class.size(concept)));
    let sizes: Vec<usize> = sizes.collect::<Result<_, QueryError>>()?;
    let mut guess = 1;
    loop {
        let small = bits::collect(class.len(), (0..class.len()).filter(|&c| sizes[c] <= guess));
        if let Some(concept) = run.narrow(&small, Some(guess))?
            && run.verify(concept, guess)?
        {
            return Ok(Identified { concept, goodness: run.goodness, size_guess: Some(guess) });
        }
        guess = guess.saturating_mul(2);
    }
}

struct Run<'r, 'd> {
    class: &'r ConceptClass,
    dialogue: &'r mut Dialogue<'d>,
    /// The concepts of every size that fit the answers. It is never empty.
    alive: Vec<u64>,
    exchanges: Vec<Exchange>,
    goodness: Option<Fraction>,
}

impl<'r, 'd> Run<'r, 'd> {
    fn new(class: &'r ConceptClass, dialogue: &'r mut Dialogue<'d>) -> Result<Self, QueryError> {
        let target = dialogue.attributes();
        if target != class.attributes() {
            return Err(QueryError::Width { target, class: class.attributes() });
        }
        Ok(Self { class, dialogue, alive: class.all(), exchanges: Vec::new(), goodness: None })
    }

    fn check_time(&self) -> Result<(), QueryError> {
        Ok(self.dialogue.deadline().check()?)
    }

    /// The last concept of `among` that fits the answers, if one does.
    fn narrow(&mut self, among: &[u64], guess: Option<usize>) -> Result<Option<usize>, QueryError> {
        loop {
            let mut candidates = among.to_vec();
            bits::update(&mut candidates, &self.alive, |among, alive| among & alive);
            let total = bits::count(&candidates);
            if total < 2 {
                return Ok(bits::members(&candidates).next());
            }
            let worst = self.ask_best(&candidates, None, guess)?;
            let goodness = Fraction::new(total - worst, total);
            self.goodness = Some(self.goodness.map_or(goodness, |least| least.min(goodness)));
        }
    }

    /// Whether `concept` outlives all its rivals.
    fn verify(&mut self, concept: usize, guess: usize) -> Result<bool, QueryError> {
        while bits::contains(&self.alive, concept) && bits::count(&self.alive) > 1 {
            self.ask_best(&self.alive.clone(), Some(concept), Some(guess))?;
        }
        Ok(bits::contains(&self.alive, concept))
    }

    /// Returns the most candidates that the query might have left.
    fn ask_best(
        &mut self,
        candidates: &[u64],
        supposed: Option<usize>,
        size_guess: Option<usize>,
    ) -> Result<usize, QueryError> {
        let (class, deadline) = (self.class, self.dialogue.deadline());
        let choice = choose::best(class, self.dialogue.oracles(), candidates, supposed, deadline)?;
        self.dialogue.ask_and_update(&class.spell(choice.query), |answer| {
            let answer = answer.map(number_of);
            self.alive = class.consistent(&self.alive, choice.query, answer);
            self.exchanges.push((choice.query, answer));
            let candidates = bits::count_common(candidates, &self.alive);
            Some(Progress { candidates, size_guess, verifying: supposed.is_some() })
        })?;
        if bits::is_empty(&self.alive) {
            return Err(explain(class, &self.exchanges, deadline)?);
        }
        Ok(choice.worst)
    }
}
