//! The game between a learner and an adversary, and what is known of it before any search.

use super::moves::Moves;
use super::{Budget, Effort};
use crate::error::{Error, Undecided};
use crate::logic::bits;
use crate::query::teacher::{Adversary, Teacher};
use crate::query::{ConceptClass, OracleKind, Oracles, QueryError, Relation, choose};

/// The most rounds of the play that seeds the bounds.
const ROUNDS: usize = 32;

/// A class and the oracles with which it is to be learned.
pub struct Game<'a> {
    pub(super) class: &'a ConceptClass,
    pub(super) oracles: Oracles,
    pub(super) effort: Effort,
    /// The queries, if the class is small enough to search and any two concepts can be separated.
    pub(super) moves: Option<Moves>,
    /// The candidates that LEARNER1 meets against the adversary.
    pub(super) play: Vec<Position>,
}

/// A set of candidates, and the most of them that one query is sure to eliminate.
pub(super) struct Position {
    pub candidates: Vec<u64>,
    pub total: usize,
    pub eliminated: usize,
}

impl<'a> Game<'a> {
    /// Sets up the game.
    ///
    /// # Errors
    /// If it finds two concepts that the oracles cannot separate.
    pub fn new(
        class: &'a ConceptClass,
        oracles: Oracles,
        effort: Effort,
    ) -> Result<Self, QueryError> {
        let mut game = Self { class, oracles, effort, moves: None, play: Vec::new() };
        match game.play_out() {
            Ok(()) | Err(QueryError::Failed(Error::Undecided(_))) => {}
            Err(error) => return Err(error),
        }
        let mut budget = effort.budget(2);
        if let Ok(moves) = Moves::new(class, oracles, &mut budget) {
            match game.inseparable_pair(&moves, &mut budget) {
                Ok(Some(pair)) => return Err(class.inseparable(oracles, &pair)),
                Ok(None) => game.moves = Some(moves),
                Err(_) => {}
            }
        }
        Ok(game)
    }

    fn play_out(&mut self) -> Result<(), QueryError> {
        let (class, deadline) = (self.class, self.effort.deadline);
        let mut adversary = Adversary::new(class);
        for _ in 0..ROUNDS {
            let candidates = adversary.alive().to_vec();
            let total = bits::count(&candidates);
            if total < 2 {
                break;
            }
            let choice = choose::best(class, self.oracles, &candidates, None, deadline)?;
            self.play.push(Position { candidates, total, eliminated: total - choice.worst });
            adversary.answer(&class.spell(choice.query), deadline)?;
        }
        Ok(())
    }

    fn inseparable_pair(
        &self,
        moves: &Moves,
        budget: &mut Budget,
    ) -> Result<Option<Vec<u64>>, Undecided> {
        if self.oracles.always_separate() {
            return Ok(None);
        }
        for concept in 0..self.class.len() {
            let mut rivals = self.class.all();
            bits::remove(&mut rivals, concept);
            for index in 0..moves.queries.len() {
                budget.charge(moves.work_of(index))?;
                bits::update(&mut rivals, &moves.confusable(index, concept), |a, b| a & b);
                if bits::is_empty(&rivals) {
                    break;
                }
            }
            if let Some(rival) = bits::members(&rivals).next() {
                return Ok(Some(bits::collect(self.class.len(), [concept, rival])));
            }
        }
        Ok(None)
    }

    /// The queries that suffice without any search: each rules out a concept, or settles a point.
    pub(super) fn plain_bound(&self) -> Option<usize> {
        let settles = [OracleKind::Membership, OracleKind::Strong(Relation::Equivalence)];
        let settles = settles.into_iter().any(|oracle| self.oracles.contains(oracle));
        let points = if settles { self.class.points() } else { usize::MAX };
        let separable =
            self.moves.is_some() || self.oracles.always_separate() || self.class.len() == 1;
        separable.then(|| points.min(self.class.len() - 1))
    }

    /// The most answers that a query has.
    pub(super) fn branching(&self) -> usize {
        let is_binary = self.oracles.relations().all(|(_, weak)| weak);
        if is_binary { 2 } else { self.class.points() + 1 }
    }
}
