use itertools::Itertools;
use num_traits::ToPrimitive;

use crate::formats::{Names, text};
use crate::logic::{Cube, Sample, Truth, seeded};
use crate::sensor::{Example, Probability, Process, Sensor};

const SENSORS: [&str; 13] = [
    "none",
    "target:0.25",
    "target-if:2,0.1,2/3",
    "independent:0.3",
    "bernoulli:1/3",
    "each:0,1/2,1,0.2",
    "patterns:1+2=0.2,3+t=0.3,3=0.1,=0.4",
    "by-value:0.1,0.6,0.5,0",
    "fixed:2",
    "focus:2",
    "valiant:0.6",
    "unspecified:0.4",
    "relevant",
];

#[test]
fn draws_follow_the_exact_distribution() {
    let concept = text::parse("x1 & x2 | !x1 & x3", &Names::default()).unwrap();
    let examples: Sample = "111|1 ".repeat(4000).parse().unwrap();
    for name in SENSORS {
        let sensor: Sensor = name.parse().unwrap();
        assert_eq!(sensor.to_string().parse::<Sensor>().unwrap(), sensor);
        let process = Process::of(&sensor, 3, Some(&concept)).unwrap();
        let drawn = sensor.mask(&examples, Some(&concept), &mut seeded(0, 0)).unwrap();
        let mut counts = drawn.iter().map(|(row, label)| (Cube::of(row), label)).counts();
        for outcome in process.outcomes(Example { point: 7, label: true }) {
            let share = counts.remove(&(outcome.cube, outcome.label)).unwrap_or(0) as f64 / 4000.0;
            assert!((share - outcome.probability.to_f64().unwrap()).abs() < 0.03, "{name}");
        }
        assert!(counts.is_empty(), "{name}");
        let exact = process.concealment(0..256).to_f64().unwrap();
        assert!(exact <= sensor.concealment_bound(), "{name}");
    }
}

#[test]
fn degrees_match_a_calculation_by_hand() {
    let process = Process::of(&"each:1/3,1/4".parse().unwrap(), 1, None).unwrap();
    let wrong = [(Example { point: 0, label: true }, Probability::ONE.exact())];
    let rates = process.rates(0b10, &wrong);
    let shown = [rates.conflict, rates.error, rates.abstention].map(|rate| rate.to_string());
    assert_eq!(shown, ["1/2", "2/3", "1/3"]);
    assert!(Process::of(&Sensor::None, 7, None).is_err());
}

#[test]
fn the_teacher_shows_each_prime_implicant() {
    let concept = text::parse("x1 & x2 | !x1 & x3", &Names::default()).unwrap();
    let process = Process::of(&Sensor::Relevant, 3, Some(&concept)).unwrap();
    let outcomes = process.examples().flat_map(|example| process.outcomes(example));
    let positives = outcomes.filter(|outcome| outcome.label == Truth::One);
    let rows = positives.map(|outcome| outcome.cube.observation(3).to_string()).sorted().dedup();
    assert_eq!(rows.collect_vec(), ["*11", "0*1", "11*"]);
}
