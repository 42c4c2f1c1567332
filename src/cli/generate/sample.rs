//! `autodidact gen sample`.

use std::io;
use std::path::PathBuf;

use super::output;
use crate::class::Class;
use crate::cli::common::{Common, Exit, K_HELP};
use crate::cli::data::{DataArgs, RowPrinter};
use crate::cli::plant::{PlantArgs, with_sensors};
use crate::cli::shown::Shown;
use crate::cli::target;
use crate::error::{Error, Result, ensure};
use crate::formats::rows::Format;
use crate::formats::{Input, Names, table, text};
use crate::generate::sample;
use crate::logic::seeded;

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
    #[arg(long, value_name = "K", help = K_HELP, requires = "class")]
    k: Option<usize>,
    #[command(flatten)]
    plant: PlantArgs,
    /// The number of rows
    #[arg(long, value_name = "M", default_value_t = 100)]
    rows: usize,

    /// The format to write: obs, sparse, cubes, csv or tsv [default: obs, and csv for a table]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Format>,
    /// Save the planted concept, as JSON if FILE ends in .json and otherwise as text
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    save_concept: Option<PathBuf>,
    /// Mask the complete, labelled rows of this file
    #[arg(long, value_name = "DATA", conflicts_with_all = ["class", "n", "rows", "relevant", "density"])]
    from: Option<Input>,
    #[command(flatten)]
    data: DataArgs,
}

pub fn run(args: Args, common: &Common) -> Result<Exit> {
    ensure!(!common.json || args.to.is_none(), "--json and --to each choose the format; give one");
    let saved = args.save_concept.as_deref();
    target::check(saved, &["txt", "json", "jsonl"], args.plant.inputs())?;
    let (sensor, rng, deadline) =
        (args.plant.sensor()?, &mut seeded(common.seed, 0), common.deadline());
    let (concept, width) = args.plant.concept()?;
    let or_json = |format| (!common.json).then_some(format);
    if let Some(input) = args.from {
        let data = args.data.reading().discrete(input.clone(), deadline)?;
        let is_table = !data.coding.is_absent();
        ensure!(
            !is_table || concept.is_none(),
            "--concept goes by column numbers, so with --from it needs rows such as .obs and not a table"
        );
        let masked = sensor
            .mask_until(&data.sample, concept.as_ref(), rng, deadline)
            .map_err(|error| Error::from(error).about(&input))?;
        return output::printed(target::write(None, deadline, |mut out| {
            match or_json(args.to.unwrap_or(if is_table { Format::Csv } else { Format::Obs })) {
                Some(format @ (Format::Csv | Format::Tsv)) if is_table => {
                    _ = Shown(&data).describe(&mut io::stderr());
                    Ok(table::write(
                        &mut out,
                        &masked,
                        &data.coding,
                        if format == Format::Tsv { b'\t' } else { b',' },
                    )?)
                }
                format => RowPrinter::whole(out, &masked, format),
            }
        }));
    }
    sample::check_size(width, args.rows)?;
    let concept = match concept {
        Some(concept) => concept,
        None => sample::concept(
            Class::parse(args.class.as_deref().unwrap_or_default(), args.k)?,
            width,
            args.plant.relevant,
            rng,
        ),
    };
    let planted =
        sample::Planted { concept: &concept, width, density: args.plant.density, sensor: &sensor };
    // With no rows it only checks that the sensor suits the concept, before anything is written.
    planted.draw(0, rng, deadline, |_, _| Ok(()))?;
    target::save(saved, || match saved.map(crate::run::extension).as_deref() {
        Some("json" | "jsonl") => {
            format!("{}\n", serde_json::to_string(&concept).expect("a formula serialises"))
        }
        _ => format!("{}\n", text::display(&concept, &Names::default())),
    })?;
    output::printed(target::write(None, deadline, |out| {
        let mut printer = RowPrinter::start(out, width, or_json(args.to.unwrap_or(Format::Obs)))?;
        planted.draw(args.rows, rng, deadline, |batch, _| Ok(printer.print(&batch)?))?;
        Ok(printer.finish()?)
    }))
}
