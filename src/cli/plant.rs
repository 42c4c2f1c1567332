//! The options that plant a concept and mask its rows.

use crate::error::{Error, Result};
use crate::formats::dimacs::Header;
use crate::formats::{Input, formula};
use crate::generate::sample;
use crate::logic::Formula;
use crate::sensor::{FORMS, Probability, Sensor};

/// The attributes of a random concept's examples, unless --n is given.
const DEFAULT_WIDTH: usize = 20;

#[derive(clap::Args)]
pub struct PlantArgs {
    /// The number of attributes [default: those of --concept, or 20]
    #[arg(long, value_name = "N")]
    n: Option<usize>,
    /// How many of them a random concept uses at most
    #[arg(long, value_name = "N", default_value_t = sample::DEFAULT_RELEVANT)]
    pub relevant: usize,
    /// Take the concept from this formula file
    #[arg(long, value_name = "FILE", conflicts_with = "relevant")]
    concept: Option<Input>,
    /// The probability that an attribute is 1
    #[arg(long, value_name = "P", default_value = "0.5")]
    pub density: Probability,
    /// The masking process: one of the forms below, or a .json file
    #[arg(long, value_name = "SENSOR", default_value = "independent:0.3")]
    sensor: Input,
}

impl PlantArgs {
    /// The concept, if one is given, and the number of attributes.
    pub fn concept(&self) -> Result<(Option<Formula>, usize)> {
        let Some(input) = &self.concept else { return Ok((None, self.n.unwrap_or(DEFAULT_WIDTH))) };
        let file = formula::read(input, None, Header::Enforce)?;
        let width = self.n.or(file.declared_width).unwrap_or_else(|| file.formula.width());
        Ok((Some(file.formula), width))
    }

    pub fn sensor(&self) -> Result<Sensor> {
        if self.sensor.extension() == "json" || self.sensor.is_stdin() {
            return Ok(Sensor::Table(crate::sensor::Table::read(self.sensor.open()?)?));
        }
        self.sensor.name().parse().map_err(|error| Error::from(error).about("--sensor"))
    }

    /// The files that may be read.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.concept.iter().chain([&self.sensor])
    }
}

pub fn with_sensors(examples: &str) -> String {
    format!("Sensors:\n  {}\n\n{examples}", FORMS.replace('\n', "\n  "))
}
