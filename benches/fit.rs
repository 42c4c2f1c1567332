//! Benchmarks of reading tables and of `fit`.

use autodidact::formats::table::Options;
use autodidact::formats::{Source, table};
use autodidact::learn::fit::{Costs, fit};
use autodidact::logic::{Class, Family, seeded};
use autodidact::sat::Deadline;
use criterion::{Criterion, Throughput};
use itertools::Itertools;
use rand::RngExt;

/// A table labelled by a short decision list, with 3% of the labels wrong and 5% of the cells missing.
fn noisy_table(rows: usize, columns: usize, words: [&str; 2]) -> String {
    let mut rng = seeded(0, 0);
    let mut text = (1..=columns).map(|column| format!("x{column},")).join("") + "label\n";
    for _ in 0..rows {
        let example: Vec<bool> = (0..columns).map(|_| rng.random()).collect();
        let label = (example[0] && (example[1] || !example[2])) ^ rng.random_bool(0.03);
        for value in example {
            text += if rng.random_bool(0.05) { "?" } else { words[usize::from(value)] };
            text.push(',');
        }
        text += words[usize::from(label)];
        text.push('\n');
    }
    text
}

pub fn benches(criterion: &mut Criterion) {
    let read =
        |text: &str| table::read(Source::from_text("bench", text), &Options::default()).unwrap();
    let mut group = criterion.benchmark_group("table");
    for words in [["0", "1"], ["no", "yes"]] {
        let text = noisy_table(20_000, 100, words);
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(words.join("-"), |bencher| bencher.iter(|| read(&text)));
    }
    let rng = &mut seeded(0, 1);
    let mut row = |row: usize| {
        format!(
            "{},{}\n",
            (0..50).map(|_| f64::from(rng.random_range(0..1_000_000)) / 1e3).format(","),
            row % 2
        )
    };
    let text = (0..20_000).map(&mut row).join("");
    group.throughput(Throughput::Bytes(text.len() as u64));
    group.bench_function("numbers", |bencher| bencher.iter(|| read(&text)));
    group.finish();
    let sample = read(&noisy_table(400, 12, ["0", "1"])).sample;
    for family in [Family::Conjunction, Family::DecisionList(1), Family::Parity] {
        let search =
            || fit(Class::of(family), &sample, Costs::default(), 0, Deadline::NEVER).unwrap();
        criterion.bench_function(&format!("fit/{}", family.name()), |bencher| bencher.iter(search));
    }
}
