//! A hidden concept, and the masked rows that it gives.

use rand::RngExt;

use super::pick;
use crate::class::Class;
use crate::generate::sample;
use crate::logic::{Formula, Sample, SeededRng, Var};
use crate::sensor::{Pattern, Patterns, Probability, Sensor};

/// A source of rows that some hypothesis of the class always fits.
pub struct World {
    pub concept: Formula,
    width: usize,
    sensor: Sensor,
}

impl World {
    /// A random concept, behind a masking process of one of Michael's types.
    pub fn random(class: Class, width: usize, rng: &mut SeededRng) -> Self {
        let concept = sample::concept(class, width, rng.random_range(1..=width), rng);
        let tenths = |count| Probability::new(count, 10).expect("it is at most ten tenths");
        let [p, q] = [(); 2].map(|()| tenths(pick(&[1, 2, 3, 5], rng)));
        let never = Probability::ZERO;
        let sensor = match rng.random_range(0..10) {
            0 | 1 => Sensor::None,
            2 => Sensor::Independent { attributes: never, target: q },
            3 => Sensor::TargetIf { attribute: Var::from_index(0), hide: [p, never] },
            4 => Sensor::Independent { attributes: p, target: pick(&[never, q], rng) },
            5 => {
                let mut pattern = || {
                    let attributes = Var::all(width).filter(|_| rng.random_bool(0.3)).collect();
                    (Pattern { attributes, target: false }, Probability::HALF)
                };
                let both = Patterns::new(vec![pattern(), pattern()]);
                Sensor::Patterns(both.expect("two halves sum to 1"))
            }
            6 => Sensor::ByValue {
                attributes: pick(&[[p, never], [never, p]], rng),
                target: [never, q],
            },
            7 => Sensor::Valiant(p),
            8 => Sensor::Unspecified(p),
            _ => Sensor::Relevant,
        };
        Self { concept, width, sensor }
    }

    pub fn draw(&self, rows: usize, rng: &mut SeededRng) -> Sample {
        sample::masked(&self.concept, self.width, rows, &self.sensor, rng)
            .expect("the sensor was made for this concept, and the size is bounded")
    }
}
