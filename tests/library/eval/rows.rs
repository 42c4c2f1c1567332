//! The row formats.

use proptest::prelude::*;
use proptest::sample::select;

use super::draw;
use crate::formats::rows::{Format, Reader, Width};
use crate::formats::{Source, rows};
use crate::logic::{Domain, Var, seeded};
use crate::tests::common::seeded_cases;

fn read(text: &str, format: Format) -> String {
    let sample = rows::read(Source::from_text("rows", text), format);
    sample.map_or_else(|error| error.to_string(), |sample| sample.to_string())
}

proptest! {
    #![proptest_config(seeded_cases(40))]

    #[test]
    fn what_is_written_reads_back_in_batches_of_any_size(
        format in select(vec![Format::Obs, Format::Sparse, Format::Cubes]),
        width in select(vec![1, 2, 63, 64, 65, 128, 513]),
        most in select(vec![1, 7, 64, 1000]),
        ending in select(vec!["\n", "\r\n", "\r", " # note\n\n"]),
        seed: u64,
    ) {
        let attributes: Vec<_> = Var::all(width).collect();
        let sample = draw::sample(&Domain::boolean(width), &attributes, 70, &mut seeded(seed, 0));
        let mut text = Vec::new();
        rows::write(&mut text, &sample, format)?;
        let text = String::from_utf8(text)?.replace('\n', ending);
        prop_assert_eq!(read(&text, format), sample.to_string());
        let mut reader = Reader::new(Source::from_text("rows", text), format, Width::Exactly(width));
        for start in (0..sample.len()).step_by(most) {
            prop_assert_eq!(reader.batch(most)?, Some(sample.select(start..sample.len().min(start + most))));
        }
        prop_assert_eq!(reader.batch(most)?, None);
    }
}

#[test]
fn rows_are_read_as_people_write_them() {
    assert_eq!(read("\u{feff}# title\n 0 1 * | 1\n\n110", Format::Obs), "01*|1\n110|*\n");
    assert_eq!(read("p inccnf\nc note\na 3 -1 3 0\na 0\n", Format::Cubes), "0*1|*\n***|*\n");
    assert_eq!(read("+1 -2\n2 0 |1\n", Format::Cubes), "10|*\n*1|1\n");
    assert_eq!(read("|1\n|0\n", Format::Obs), "|1\n|0\n");
}

#[test]
fn version_1_of_the_sparse_format_stays_readable() {
    assert_eq!(read("p sparse 1 4\n3* 2|1\n|0\n4\n", Format::Sparse), "01*0|1\n0000|0\n0001|*\n");
}

#[test]
fn a_fault_names_its_line_and_cause() {
    let cases = [
        (Format::Obs, "01\r\n\r\n10\r\n011\r\n", "rows:4: the row has 3 attributes where 2"),
        (Format::Obs, "010\n0\n1\n", "rows:2: the row has 1 attributes"),
        (Format::Obs, "01\n0é\n", "rows:2: 'é' is not a cell"),
        (Format::Obs, "01|1\n01|10\n", "rows:2: \"10\" is not a label"),
        (Format::Obs, "0,1\n", "`format: csv`"),
        (Format::Sparse, "1 2|1\n", "rows:1: expected the header"),
        (Format::Sparse, "p sparse 2 4\n", "version 2"),
        (Format::Sparse, "p sparse 1 99999999999\n", "past the limit"),
        (Format::Sparse, "p sparse 1 4\n5|1\n", "rows:2: \"5\" is not a cell"),
        (Format::Sparse, "p sparse 1 4\n2 2*|1\n", "x2 is both 1 and masked"),
        (Format::Cubes, "1 0\n2 -2 0\n", "rows:2: the cube is contradictory: it has both 2 and -2"),
        (Format::Cubes, "1 0 2 0\n", "text follows the 0"),
        (Format::Cubes, "99999999999999999999999\n", "is not a literal"),
        (Format::Cubes, "p inccnf\n1 2 0\n", "rows:2: this is a clause"),
        (Format::Cubes, &"1000000 0\n".repeat(9000), "the number of cells is past the limit"),
    ];
    for (format, text, expected) in cases {
        let message = read(text, format);
        assert!(message.contains(expected), "{message:?} lacks {expected:?}");
    }
}

#[test]
fn tables_have_a_header() {
    let mut text = Vec::new();
    rows::write(&mut text, &"1*|0".parse().unwrap(), Format::Csv).unwrap();
    assert_eq!(text, b"x1,x2,label\n1,*,0\n");
}
