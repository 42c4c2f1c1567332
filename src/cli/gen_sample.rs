//! `autodidact gen sample`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use autodidact::formats::dimacs::Header;
use autodidact::formats::rows::{self, Format};
use autodidact::formats::table;
use autodidact::formats::{Input, Names, formula, replace_file, text};
use autodidact::generate::sample;
use autodidact::logic::{Class, Formula, seeded};
use autodidact::sensor::{FORMS, Probability, Sensor, Table};

use super::data::DataArgs;
use super::{Common, Exit, output};

/// The attributes of a random concept's examples, unless --n is given.
const DEFAULT_WIDTH: usize = 20;

/// Write masked rows that a planted concept labels, or mask a complete table
#[derive(clap::Args)]
#[command(after_help = with_sensors(
    "Examples:
  autodidact gen sample --class dnf --k 2 --n 20 --rows 200 --sensor independent:0.3
  autodidact gen sample --from complete.csv --sensor by-value:0.1,0.5"
))]
#[command(group = clap::ArgGroup::new("source").required(true).multiple(true).args(["class", "concept", "from"]))]
pub struct Args {
    /// Plant a random concept of this class
    #[arg(long, value_name = "CLASS", conflicts_with = "concept")]
    class: Option<String>,
    /// The most literals in a term, clause or test; for term-dnf, the most terms
    #[arg(long, value_name = "K", requires = "class")]
    k: Option<usize>,
    #[command(flatten)]
    plant: PlantArgs,
    /// The number of rows
    #[arg(long, value_name = "M", default_value_t = 100)]
    rows: usize,
    #[command(flatten)]
    sensor: SensorArgs,
    /// The format to write: obs, sparse, cubes, csv or tsv [default: obs, and csv for a table]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    /// Save the planted concept, as JSON if FILE ends in .json and otherwise as text
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    save_concept: Option<PathBuf>,
    /// Mask the complete, labelled rows of this file
    #[arg(long, value_name = "DATA", conflicts_with_all = ["class", "n", "rows", "relevant", "density"])]
    from: Option<PathBuf>,
    #[command(flatten)]
    data: DataArgs,
}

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
    concept: Option<PathBuf>,
    /// The probability that an attribute is 1
    #[arg(long, value_name = "P", default_value = "0.5")]
    pub density: Probability,
}

impl PlantArgs {
    /// The concept, if one is given, and the number of attributes.
    pub fn concept(&self) -> anyhow::Result<(Option<Formula>, usize)> {
        let Some(path) = &self.concept else { return Ok((None, self.n.unwrap_or(DEFAULT_WIDTH))) };
        let file = formula::read(&Input::new(path), None, Header::Enforce)?;
        let width = self.n.or(file.declared_width).unwrap_or_else(|| file.formula.width());
        Ok((Some(file.formula), width))
    }
}

#[derive(clap::Args)]
pub struct SensorArgs {
    /// The masking process: one of the forms below, or a .json file
    #[arg(long, value_name = "SENSOR", default_value = "independent:0.3")]
    sensor: String,
}

impl SensorArgs {
    pub fn sensor(&self) -> anyhow::Result<Sensor> {
        let input = Input::new(&self.sensor);
        if input.extension() == "json" || input.is_stdin() {
            return Ok(Sensor::Table(Table::read(input.open()?)?));
        }
        self.sensor.parse().context("--sensor")
    }
}

/// Refuses to write to `path` if the concept or the sensor is read from it.
pub fn spare(path: Option<&Path>, plant: &PlantArgs, sensor: &SensorArgs) -> anyhow::Result<()> {
    let inputs: Vec<Input> =
        plant.concept.iter().map(Input::new).chain([Input::new(&sensor.sensor)]).collect();
    path.map_or(Ok(()), |path| output::spare_inputs(path, &inputs))
}

pub fn with_sensors(examples: &str) -> String {
    format!("Sensors:\n  {}\n\n{examples}", FORMS.replace('\n', "\n  "))
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<Exit> {
    anyhow::ensure!(!common.json, "gen sample writes rows, which have no JSON form; see --to");
    spare(args.save_concept.as_deref(), &args.plant, &args.sensor)?;
    let (sensor, rng) = (args.sensor.sensor()?, &mut seeded(common.seed, 0));
    let (concept, width) = args.plant.concept()?;
    let mut out = output::stdout();
    if let Some(input) = args.from.as_ref().map(Input::new) {
        let (data, is_table) = (args.data.load(&input)?, args.data.format(&input).is_table());
        anyhow::ensure!(
            !is_table || concept.is_none(),
            "--concept goes by column numbers, so with --from it needs rows such as .obs and not a table"
        );
        let masked =
            sensor.mask(&data.sample, concept.as_ref(), rng).with_context(|| input.to_string())?;
        match args.to.unwrap_or(if is_table { Format::Csv } else { Format::Obs }) {
            format @ (Format::Csv | Format::Tsv) if is_table => {
                data.describe(&mut io::stderr())?;
                let separator = if format == Format::Tsv { b'\t' } else { b',' };
                table::write(&mut out, &masked, &data.coding, separator)?;
            }
            format => rows::write(&mut out, &masked, format)?,
        }
    } else {
        sample::check_size(width, args.rows)?;
        let concept = match concept {
            Some(concept) => concept,
            None => {
                let class = Class::parse(args.class.as_deref().unwrap_or_default(), args.k)?;
                sample::concept(class, width, args.plant.relevant, rng)
            }
        };
        let examples = sample::examples(&concept, width, args.rows, args.plant.density, rng)?;
        let masked = sensor.mask(&examples, Some(&concept), rng)?;
        if let Some(path) = &args.save_concept {
            replace_file(path, |mut file| match Input::new(path).extension().as_str() {
                "json" => output::json_line(&mut file, &concept),
                _ => writeln!(file, "{}", text::display(&concept, &Names::default())),
            })?;
        }
        rows::write(&mut out, &masked, args.to.unwrap_or(Format::Obs))?;
    }
    out.flush()?;
    Ok(Exit::Answered)
}
