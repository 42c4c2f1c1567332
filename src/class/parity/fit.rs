//! Parities, an attribute at a time and in increasing order. A step is the attribute's index.
//!
//! A row abstains if it masks a chosen attribute, unless every value of that column is chosen:
//! exactly one of them is 1 in each completion.

use itertools::Itertools;
use rand::seq::{IteratorRandom, index};
use rand::{Rng, RngExt};

use crate::logic::gf2::{Sum, System};
use crate::logic::{Attributes, Formula, Hypothesis, SeededRng, Var, bits};
use crate::run::Deadline;
use crate::search::fit::Cost;
use crate::search::fit::bound::{Best, Child, Space, Step, beam, turn};
use crate::search::fit::matrix::{Matrix, Tally};
use crate::search::fit::rows::Rows;

/// The most attributes in one elimination.
const MAX_SOLVED: usize = 256;

/// The most words of rows in one elimination.
const MAX_WORDS: usize = 32;

pub struct Parity<'a> {
    rows: &'a Rows,
    matrix: Matrix,
    /// By class: of the rows that are right, and of those that are wrong.
    tallies: [[Tally; 2]; 2],
}

/// The rows on which a parity is right, wrong and `*`.
struct Outcome {
    right: Vec<u64>,
    wrong: Vec<u64>,
    abstains: Vec<u64>,
    /// Rows on which it is `*` whatever else is chosen.
    lost: Vec<u64>,
}

impl<'a> Parity<'a> {
    pub fn new(rows: &'a Rows, deadline: Deadline) -> Self {
        let literals: Vec<_> = Var::all(rows.domain.width()).map(Var::positive).collect();
        Self {
            rows,
            matrix: Matrix::new(rows, &literals, 1, deadline),
            tallies: Default::default(),
        }
    }

    /// Whether `attribute` is categorical, and no other value of its column is absent from `path`.
    fn fills_column(&self, path: &[Step], attribute: Step) -> bool {
        let category = self.rows.domain.category_of(Var::from_index(attribute as usize));
        category.is_some_and(|mut category| {
            category.all(|other| other as Step == attribute || path.contains(&(other as Step)))
        })
    }

    fn outcome(&self, path: &[Step]) -> Outcome {
        let (rows, words) = (self.rows, self.rows.live.len());
        let mut wrong: Vec<u64> =
            (0..words).map(|word| if rows.class_of[word] == 1 { u64::MAX } else { 0 }).collect();
        let (mut abstains, mut lost) = (vec![0; words], vec![0; words]);
        for &step in path {
            let attribute = Var::from_index(step as usize);
            let (masked, category) =
                (rows.columns.masked(attribute), rows.domain.category_of(attribute));
            bits::update(&mut wrong, rows.columns.shown(attribute.positive()), |a, b| a ^ b);
            match category {
                Some(category) if self.fills_column(path, step) => {
                    if category.start == attribute.index() {
                        bits::update(&mut wrong, masked, |a, b| a ^ b);
                    }
                }
                Some(_) => bits::update(&mut abstains, masked, |a, b| a | b),
                None => bits::update(&mut lost, masked, |a, b| a | b),
            }
        }
        bits::update(&mut lost, &rows.live, |a, b| a & b);
        bits::update(&mut abstains, &lost, |a, b| a | b);
        bits::update(&mut abstains, &rows.live, |a, b| a & b);
        let mut right = rows.live.clone();
        bits::update(&mut right, &abstains, |a, b| a & !b);
        bits::update(&mut wrong, &right, |a, b| a & b);
        bits::update(&mut right, &wrong, |a, b| a & !b);
        Outcome { right, wrong, abstains, lost }
    }

    fn cost(&self, path: &[Step]) -> Cost {
        let Outcome { wrong, abstains, .. } = self.outcome(path);
        let rows = self.rows;
        let doubts = rows.price(&abstains, |stakes| stakes.abstention);
        rows.set_aside + rows.conflicts(&wrong) + doubts + rows.costs.size(path.len())
    }

    /// The parity over some random attributes that fits as many random rows, complete on them.
    /// It is the target whenever those attributes include the target's and no such row is noisy.
    fn solve_at_random(&self, rng: &mut SeededRng) -> Vec<Step> {
        let (rows, width, words) = (self.rows, self.rows.domain.width(), self.rows.live.len());
        let words = index::sample(rng, words, words.min(MAX_WORDS)).into_vec();
        let gather = |set: &[u64]| words.iter().map(|&word| set[word]).collect::<Vec<u64>>();
        let wanted = rng.random_range(1..=2 * width).min(width).min(MAX_SOLVED);
        let (mut usable, mut chosen) = (gather(&rows.live), Vec::new());
        for attribute in index::sample(rng, width, wanted).into_iter().map(Var::from_index) {
            let mut fewer = usable.clone();
            bits::update(&mut fewer, &gather(rows.columns.masked(attribute)), |a, b| a & !b);
            if bits::count(&fewer) > chosen.len() {
                usable = fewer;
                chosen.push(attribute);
            }
        }
        // A row that contradicts the earlier ones is passed over, as noise.
        let columns: Vec<_> = chosen
            .iter()
            .map(|attribute| gather(rows.columns.shown(attribute.positive())))
            .collect();
        let mut system = System::new(chosen.len());
        for row in bits::members(&usable)
            .sample(rng, 2 * chosen.len() + 8)
            .into_iter()
            .sorted_by_cached_key(|_| rng.next_u32())
        {
            if system.rank() < chosen.len() {
                let ones = bits::collect(
                    chosen.len(),
                    columns.iter().positions(|column| bits::contains(column, row)),
                );
                system.add(
                    Sum::new(Attributes::Bits(&ones), rows.class_of[words[row / 64]] == 1),
                    drop,
                );
            }
        }
        bits::members(&system.solution([])).map(|at| chosen[at].index() as Step).collect()
    }
}

impl Space for Parity<'_> {
    fn expand(&mut self, path: &[Step], limit: Cost, ordered: bool, children: &mut Vec<Child>) {
        let (rows, costs) = (self.rows, self.rows.costs);
        let first = path.last().filter(|_| ordered).map_or(0, |last| last + 1);
        let Outcome { right, wrong, abstains, lost } = self.outcome(path);
        for (class, tallies) in self.tallies.iter_mut().enumerate() {
            for (set, tally) in [&right, &wrong].into_iter().zip(tallies) {
                self.matrix.tally(rows, set, class, first as usize, tally);
            }
        }
        let [abstains, lost] = [abstains, lost].map(|set| rows.price(&set, |s| s.abstention));
        let paid = rows.set_aside + costs.size(path.len() + 1);
        for step in
            (first..rows.domain.width() as Step).filter(|step| ordered || !path.contains(step))
        {
            let (mut conflicts, mut masked) = (0, 0);
            for (tallies, class) in self.tallies.iter().zip(&rows.classes) {
                let read =
                    |tally: &Tally| self.matrix.read(step as usize, &tally.counts, tally.total);
                let [(spoilt, right_masked), (mended, wrong_masked)] = tallies.each_ref().map(read);
                conflicts +=
                    (tallies[1].total + spoilt - mended - wrong_masked) * class.stakes.conflict;
                masked += (right_masked + wrong_masked) * class.stakes.abstention;
            }
            let is_boolean = rows.domain.category_of(Var::from_index(step as usize)).is_none();
            let least = if !rows.complete && self.fills_column(path, step) {
                self.cost(&[path, &[step]].concat())
            } else {
                paid + conflicts + abstains + masked
            };
            let longer = paid + costs.literal + lost + masked * Cost::from(is_boolean);
            let bound = if path.len() + 1 < rows.max_size { longer } else { Cost::MAX };
            if least.min(bound) < limit {
                children.push(Child { step, estimate: least, least, bound });
            }
        }
    }

    fn hypothesis(&mut self, path: &[Step]) -> (Hypothesis, Cost) {
        let mut attributes: Vec<Var> =
            path.iter().map(|&step| Var::from_index(step as usize)).collect();
        attributes.sort_unstable();
        (Formula::Parity { attributes }.into(), self.cost(path))
    }

    /// Information-set decoding, since part of a parity says nothing about the label.
    fn guess(&mut self, effort: usize, best: &mut Best, rng: &mut SeededRng) -> usize {
        let tries = if self.rows.domain.width() == 0 { 0 } else { 64 * effort };
        for _ in 0..tries {
            if best.tick().is_err() {
                break;
            }
            let path = self.solve_at_random(rng);
            if path.len() <= self.rows.max_size {
                best.offer(self.hypothesis(&path));
            }
        }
        turn(tries + beam(self, effort.isqrt(), 1, best))
    }
}
