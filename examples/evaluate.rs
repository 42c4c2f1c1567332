//! Checks partial configurations against constraints: `cargo run --example evaluate`.

use autodidact::eval::{
    Examiner, {self},
};
use autodidact::formats::text;
use autodidact::logic::{Observation, Sample, Truth};
use autodidact::sat::Deadline;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (formula, names) = text::parse_with_new_names("(tls -> crypto) & (crypto -> !tiny)")?;

    let batch: Sample = "1*1 00* 1**".parse()?;
    let values = eval::values(&formula, &batch, Deadline::NEVER)?;
    assert_eq!(values, [Truth::Zero, Truth::One, Truth::Star]);

    let row: Observation = "1**".parse()?;
    let value = eval::value(&formula, row.row(), batch.domain(), Deadline::NEVER)?;
    println!("the value on {row} is {value}");

    let implied = Examiner::new(&formula, batch.domain()).implied(row.row(), Deadline::NEVER)?;
    for lit in implied.unwrap_or_default() {
        println!("{} must be {}", names.name(lit.var()), lit.is_positive());
    }
    Ok(())
}
