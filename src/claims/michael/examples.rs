//! The paper's worked examples: §2.1, Table 1 and Table 2.

use itertools::Itertools;
use num_rational::BigRational;

use super::small::{Checked, Tally, for_eval, parse, ratio, show, table};
use crate::claims::Counterexample;
use crate::error::Error;
use crate::learn::reduction::{Substitutions, TaskReduction};
use crate::logic::{Cube, Formula, Sample, Truth};
use crate::sensor::{Example, Mask, Process, Sensor, SensorError, Table};

/// Example, observation and probability. The last attribute is written as the label.
pub const MASKS: [[&str; 3]; 4] = [
    ["001011|0", "0*10**|0", "0.3"],
    ["001011|0", "0**01*|*", "0.7"],
    ["010010|0", "*10**0|0", "0.6"],
    ["010010|0", "0**01*|*", "0.4"],
];

fn sensor<'a>(masks: impl IntoIterator<Item = [&'a str; 3]>) -> Result<Sensor, SensorError> {
    let mask = |[example, shown, weight]: [&str; 3]| Mask::new(example, shown, weight.parse()?);
    Ok(Sensor::Table(Table::new(masks.into_iter().map(mask).try_collect()?)?))
}

pub fn masking(masks: [[&str; 3]; 4]) -> Checked {
    let fault = sensor(masks).err().map(|fault| Counterexample::new(fault.to_string()));
    let tally = Tally { cases: masks.len() as u64, ..Tally::default() };
    Ok(tally.finding("the four pairs of an example and an observation").refuted_by(fault))
}

/// Table 1's formula. Its target x6 is the label here, so x6 stands for its x7.
pub const PREDICTOR: &str = "(x2 | !x4) ^ x6";

pub fn table_1(predictor: &str) -> Checked {
    let lines = [
        ("0*10*1|1", "0.27", Truth::Zero),
        ("*1*0*1|1", "0.15", Truth::Zero),
        ("*11*01|*", "0.33", Truth::Zero),
        ("0*10**|1", "0.04", Truth::Star),
        ("0*1*01|*", "0.21", Truth::Star),
    ];
    let formula = parse(predictor)?;
    let (function, mut tally) = (table(&formula, 6), Tally::default());
    for (row, _, printed) in lines {
        let row: Sample = row.parse().map_err(Error::mismatch)?;
        let value = Cube::of(row.row(0)).value(function);
        tally.check(value == printed, || {
            for_eval(format!("the prediction is {value}, not {printed}"), &formula, &row)
        });
    }
    let sensor = sensor(lines.map(|(row, weight, _)| ["011001|1", row, weight]))?;
    let process = Process::of(&sensor, 6, None)?;
    let rates = process.rates_on(function, Example { point: 0b100110, label: true });
    let concealment = process.concealment([function]);
    let computed: [&BigRational; 3] = [&rates.error, &rates.conflict, &concealment];
    let found =
        format!("error {}, conflict {}, concealment {}", computed[0], computed[1], computed[2]);
    for (computed, percent) in computed.into_iter().zip([75, 42, 44]) {
        tally.check(*computed == ratio(percent, 100), || Counterexample::new(&found));
    }
    Ok(tally.finding("the five rows and the three probabilities").note(found))
}

/// The basis in Table 2's fifth row, with the negation that the formula needs.
pub const FIFTH_BASIS: &str = "x1 | (!x2 & x3) | (x4 ^ x5)";

/// Table 2, with x1 to x6 for its x2, x5, x7, x9, x56 and x80.
pub fn table_2(fifth_basis: &str) -> Checked {
    let [a, b, c] = ["(!x6 -> x2)", "(!x3 & x1)", "(x4 ^ !x5)"];
    let (formula, a_or_c) = (parse(&format!("{a} | {b} | {c}"))?, format!("{a} | {c}"));
    type Line<'a> = (&'a [(usize, &'a str)], Option<&'a [&'a str]>);
    let lines: [Line<'_>; 6] = [
        (&[(1, a), (2, b), (3, c)], Some(&["x1 | x2 | x3"])),
        (&[(1, a), (2, b), (2, c)], None),
        (&[(1, a), (2, b), (3, c), (4, a)], Some(&["x1 | x2 | x3", "x4 | x2 | x3"])),
        (&[(1, &a_or_c), (2, b)], Some(&["x1 | x2"])),
        (&[(1, a), (2, "x3"), (3, "x1"), (4, "x4"), (5, "!x5")], Some(&[fifth_basis])),
        (&[(1, a), (2, b), (3, "x4")], Some(&[])),
    ];
    let mut tally = Tally::default();
    for (number, (parts, printed)) in (1..).zip(lines) {
        let invertible = parts.iter().map(|(name, _)| name).all_unique();
        tally.check(invertible == printed.is_some(), || {
            Counterexample::new(format!("row {number} misjudges whether its names can be inverted"))
        });
        let Some(printed) = printed else { continue };
        let substitutions =
            Substitutions::new(parts.iter().map(|(_, part)| parse(part)).try_collect()?);
        let printed: Vec<Formula> = printed.iter().map(|basis| parse(basis)).try_collect()?;
        let basis = substitutions.basis(&formula)?;
        let functions = |set: &[Formula]| set.iter().map(|f| table(f, 6)).sorted().collect_vec();
        tally.check(functions(&basis) == functions(&printed), || {
            Counterexample::new(format!(
                "row {number} has the basis {{{}}}",
                basis.iter().map(show).join(", ")
            ))
        });
        for member in printed {
            let restored = substitutions.hypothesis(&[member])?;
            tally.check(table(&restored, 6) == table(&formula, 6), || {
                Counterexample::new(format!("row {number} stands for another function"))
                    .formula(restored.clone())
            });
        }
    }
    Ok(tally.finding("the six rows: each basis computed, and each member substituted back"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::claims::Verdict::Refuted;

    #[test]
    fn a_changed_example_is_refuted() {
        let mut masks = MASKS;
        masks[2][1] = "*00**0|0";
        assert_eq!(masking(masks).unwrap().verdict(), Refuted);
        assert_eq!(table_1("(x2 | x4) ^ x6").unwrap().verdict(), Refuted);
        assert_eq!(table_2("x1 | (x2 & x3) | (x4 ^ x5)").unwrap().verdict(), Refuted);
    }
}
