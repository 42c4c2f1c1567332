use std::io::Read;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::formats::dimacs::{Dimacs, Header};
use crate::formats::{ReadError, Source, dimacs};
use crate::logic::{Cnf, Lit, MAX_VARIABLES};
use crate::tests::common::formulas::any_lit;
use crate::tests::common::seeded_cases;

/// Reads `text` with ` / ` for a line break.
fn read(text: &str, header: Header) -> Result<Dimacs, ReadError> {
    dimacs::read(Source::from_text("f.cnf", text.replace(" / ", "\n")), header)
}

fn numbers(cnf: &Cnf) -> Vec<Vec<i32>> {
    cnf.clauses()
        .iter()
        .map(|clause| clause.iter().copied().map(Lit::to_dimacs).collect())
        .collect()
}

#[test]
fn awkward_files_read_as_meant() {
    let cases: [(&str, usize, &[&[i32]]); 13] = [
        ("p cnf 2 1 / 1 -2 0 / % / 0", 2, &[&[1, -2]]),
        ("p cnf 2 1 / 1 -2 0 / 0", 2, &[&[1, -2]]),
        ("p cnf 2 2 / 1 2 0 / 0", 2, &[&[1, 2], &[]]),
        ("p cnf 2 2 / -1 /  / 2 / 0 / 1 0", 2, &[&[-1, 2], &[1]]),
        ("1 -3 0 2 0", 3, &[&[1, -3], &[2]]),
        ("p cnf 3 1 / 1 -2 / ", 3, &[&[1, -2]]),
        ("p cnf 2 1 / p cnf 2 1 / 1 0", 2, &[&[1]]),
        ("\u{feff}cnote\r\np  cnf\t2 1 \r\n\t1\t-2\t0\r\n", 2, &[&[1, -2]]),
        ("c old Mac\rp cnf 2 1\r1 -2 0\r", 2, &[&[1, -2]]),
        ("p cnf 2 2 / 1 1 -1 0 c 2 0 / +2 0 / \x1a", 2, &[&[1, 1, -1], &[2]]),
        ("p cnf 2 1 / 1 / c inside / 2 0", 2, &[&[1, 2]]),
        ("p cnf 0 0", 0, &[]),
        ("p cnf 0 1 / 0", 0, &[&[]]),
    ];
    for (text, variables, clauses) in cases {
        let cnf = read(text, Header::Enforce).unwrap().cnf;
        assert_eq!(cnf.variables(), variables, "{text}");
        assert_eq!(numbers(&cnf), clauses, "{text}");
    }
}

#[test]
fn faults_name_line_and_cause() {
    for (text, message) in [
        (
            "p cnf 2 2 / 1 2 0 / -1 0 / -2 0",
            "f.cnf:1: the header declares 2 clauses and the file has 3",
        ),
        (
            "c / p cnf 2 2 / 1 2 / -1 0",
            "f.cnf:2: the header declares 2 clauses and the file has 1, so it is cut short",
        ),
        ("p cnf 2 1 / 1 0 / 0 / 0", "declares 1 clauses and the file has 3"),
        (
            "p cnf 2 2\r\n1 0\r\n3 0\r\n1 2 1 2 1 2 0",
            "f.cnf:3: variable 3 is past the header's 2 variables",
        ),
        ("3 0 / p cnf 2 1", "variable 3 is past the header's 2 variables"),
        ("p cnf 2 1 / 1 0 / p cnf 3 1", "f.cnf:3: this header differs from the one on line 1"),
        ("a,b,label / 1,0,1", "f.cnf:1: expected a DIMACS literal"),
        ("class,a,b / 1,0,1", "f.cnf:1: expected a DIMACS literal"),
        ("p wcnf 2 1 / 5 1 0", "f.cnf:1: expected the header"),
        ("p cnf 2 1 / 1.5 0", "f.cnf:2: expected a DIMACS literal such as -3, found \"1.5\""),
        ("p cnf 2 1 / 1 -0 2 0        ", "f.cnf:2: expected a DIMACS literal"),
        (
            "p cnf 2000000000 1 / 1 0",
            "f.cnf:1: the header's count of 2000000000 variables is past the limit",
        ),
        ("99999999999999999999999 0", "is past the limit"),
        ("", "the file is empty"),
    ] {
        let error = read(text, Header::Enforce).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn an_ignored_header_leaves_the_clauses_that_are_there() {
    let cnf = read("p cnf 1 2 / 1 2 0 / -1 0 / -2 0", Header::Ignore).unwrap().cnf;
    assert_eq!((cnf.variables(), cnf.clauses().len()), (2, 3));
    assert_eq!(read("p cnf 2000000000 1 / 1 0", Header::Ignore).unwrap().cnf.variables(), 1);
}

#[test]
fn comments_name_variables() {
    let text = "c 1 ROOT / c 2$ AUX / c 3 FLAG bool / c 0 0 0 / c 4 = x2 / c 5 clauses were removed / c 9 unused / p cnf 5 0";
    let names = read(text, Header::Enforce).unwrap().names;
    let names: Vec<_> = names.iter().map(|(variable, name)| (variable.number(), name)).collect();
    assert_eq!(names, [(1, "ROOT"), (2, "AUX"), (3, "FLAG")]);
}

/// Gives a few bytes a call, as a pipe may.
struct Trickle(std::io::Cursor<String>, usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let length = buffer.len().min(self.1);
        self.0.read(&mut buffer[..length])
    }
}

proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn spacing_and_block_size_change_nothing(
        clauses in vec(vec((0..=25u32).prop_flat_map(|bits| any_lit(1 << bits)), 0..5), 0..20),
        gaps in vec(prop::sample::select(vec![" ", " ", " ", "\n", "\r\n", "\t", "  ", "\nc 1 2 0\n"]), 1..9),
        block in 1..200usize,
    ) {
        let expected = Cnf::new(MAX_VARIABLES, clauses.into_iter().collect());
        let words = numbers(&expected).into_iter().flat_map(|clause| clause.into_iter().chain([0]));
        let body: String = words.zip(gaps.iter().cycle()).map(|(word, gap)| format!("{word}{gap}")).collect();
        let text = format!("p cnf {MAX_VARIABLES} {}\n{body}", expected.clauses().len());
        let read = |text| dimacs::read(Source::new("f", Trickle(std::io::Cursor::new(text), block)), Header::Enforce);
        prop_assert_eq!(read(text.clone()).unwrap().cnf, expected);
        prop_assert_eq!(read(format!("{text}?")).unwrap_err().line, Some(text.matches('\n').count() as u64 + 1));
    }
}
