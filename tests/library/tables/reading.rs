//! Tables as people save them.

use itertools::Itertools;

use crate::formats::table::{Options, Reason, Table};
use crate::formats::{Source, table};

const CLEAN: &str = "fever,colour,class\n1,red,1\n0,green,0\n?,blue,1\n1,?,0\n0,red,?\n";
const ROWS: &str = "1001|1\n0010|0\n*100|1\n1***|0\n0001|*\n";

pub fn read_with(text: impl Into<Vec<u8>>, options: &Options) -> Result<Table, String> {
    table::read(Source::from_text("t.csv", text), options).map_err(|error| error.to_string())
}

#[track_caller]
pub fn read(text: &str) -> Table {
    read_with(text, &Options::default()).unwrap()
}

#[track_caller]
fn refused(text: &str, expected: &str) {
    let message = read_with(text, &Options::default()).unwrap_err();
    assert!(message.contains(expected), "{message}");
}

fn names(table: &Table) -> String {
    table.coding.names().iter().map(|(_, name)| name).join(" ")
}

fn target(text: &str) -> String {
    read(text).coding.target.unwrap().name
}

#[test]
fn every_layout_gives_the_same_sample_and_names() {
    let each_line = |change: fn(&str) -> String| CLEAN.lines().map(change).join("\n");
    let arff = "% note, it's\n@RELATION r\n@attribute 'fever' {0,1}\n@attribute colour{red,green,blue}\n@attribute class {0,1}\n@data\n% it's data\n";
    let layouts = [
        CLEAN.to_owned(),
        CLEAN.replace(',', ";"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', "   ").replace('\n', " \n "),
        CLEAN.replace(',', ", "),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\n  \n"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n,,\n"),
        format!("\u{feff}{}", CLEAN.trim_end()),
        format!("Ward survey\n\n{CLEAN}"),
        format!("Ward survey,,\n,,\n{CLEAN}"),
        format!("Ward survey, spring\nExported by,Ann\n{CLEAN}"),
        format!("# made by hand, quickly\n{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        each_line(|line| format!("\"{}\"", line.replace(',', "\", \""))),
        format!("{arff}{}", CLEAN.split_once('\n').unwrap().1.replace("red", "'red'")),
    ];
    for text in layouts {
        let table = read(&text);
        assert_eq!(table.sample.to_string(), ROWS, "{text}");
        assert_eq!(names(&table), "fever colour=blue colour=green colour=red", "{text}");
        assert_eq!(table.sample.domain().categories().iter().collect_vec(), [&(1..4)]);
    }
}

#[test]
fn blank_repeated_and_absent_names_become_distinct() {
    let body = "1,0,1\n0,1,0\n1,1,0\n";
    for (header, expected) in [
        ("", "c1 c2"),
        ("a,a,label\n", "a_1 a_2"),
        (",,label\n", "c1 c2"),
        ("0,0,outcome\n", "c1 c2"),
        ("c2,,y\n", "c2 c2_"),
    ] {
        let table = read(&format!("{header}{body}"));
        assert_eq!((names(&table).as_str(), table.sample.len()), (expected, 3), "{header}");
    }
    assert_eq!(read("left,n,y\nright,y,n\nleft,y,y\n").sample.len(), 3);
    assert_eq!(read("0,1,2,3\n1,0,1,0\n0,1,0,1\n").sample.len(), 2);
}

#[test]
fn every_missing_marker_masks() {
    for marker in ["?", "\"?\"", "*", "NA", "NaN", "", " ", "n/a", "#DIV/0!"] {
        assert_eq!(read(&CLEAN.replace('?', marker)).sample.to_string(), ROWS, "{marker}");
    }
    let options = Options { missing: vec!["0".into()], ..Options::default() };
    assert_eq!(
        read_with("a,label\n1,0\n0.0,1\n-1,0\n", &options).unwrap().sample.to_string(),
        "1|0\n*|1\n0|0\n"
    );
}

#[test]
fn every_spelling_of_a_boolean_is_one_attribute() {
    let spellings = [
        ["n", "Y", "y"],
        ["f", "t", "T"],
        ["FALSE", "True", " true "],
        ["-1", "+1", "1"],
        ["1", "2", "2.0"],
        ["0.0", "1.0", "1e0"],
        ["no", "YES", "1"],
        ["9", "10", "10"],
    ];
    for [zero, one, again] in spellings {
        let table = read(&format!("a,label\n{one},{one}\n{zero},{zero}\n{again},{again}\n"));
        assert_eq!(table.sample.to_string(), "1|1\n0|0\n1|1\n", "{one}");
    }
    assert_eq!(names(&read("a,label\n1,0\n2.0,1\n")), "a=2.0");
}

#[test]
fn codes_that_look_like_truth_values_stay_apart() {
    for values in [["-1", "0", "1"], ["f", "n", "y"], ["AA", "Aa", "aa"]] {
        assert_eq!(
            read(&format!("a,label\n{},1\n", values.join(",0\n"))).sample.width(),
            3,
            "{values:?}"
        );
    }
    assert_eq!(
        read_with(*b"a,label\nZo\xe9,1\nZo\xe8,0\n", &Options::default())
            .unwrap()
            .sample
            .to_string(),
        "1|1\n0|0\n"
    );
    assert_eq!(
        read("a,label\n1,Caf\u{e9}\n0,cafe\u{301}\n0,tea.\n1,tea\n").sample.to_string(),
        "1|0\n0|0\n0|1\n1|1\n"
    );
}

#[test]
fn the_judged_learners_table_keeps_every_column_in_place() {
    for rows in ["", "0,1,*,1\n", "*,*,*,*\n", "1,0,*,0\n1,0,*,0\n", "0,0,0,0\n"] {
        let table = read(&format!("x1,x2,x3,label\n{rows}"));
        let expected: String = rows
            .lines()
            .map(|row| format!("{}|{}\n", row[..5].replace(',', ""), &row[6..]))
            .collect();
        assert_eq!((names(&table).as_str(), table.sample.to_string()), ("x1 x2 x3", expected));
    }
    assert_eq!(read("label\n1\n0\n").sample.to_string(), "|1\n|0\n");
}

#[test]
fn identifiers_are_left_out_and_named() {
    for rows in [20, 600] {
        let row = |row: usize| {
            format!("P{row},{row},{}.5,{},{},{}\n", row % 7, 20 + row * 3 % 47, row % 4, row % 2)
        };
        let text = format!("Label,serial,weight,age,ward,sick\n{}", (0..rows).map(row).join(""));
        let table = read(&text);
        let reasons =
            table.left_out.iter().map(|left| (left.column.as_str(), left.reason)).collect_vec();
        assert_eq!(reasons, [("Label", Reason::Identifier), ("serial", Reason::Identifier)]);
        assert_eq!((target(&text).as_str(), table.coding.numeric().0), ("sick", 2));
        let options = Options {
            categorical: vec!["weight".into()],
            ignore: vec!["4".into(), "5".into()],
            ..Options::default()
        };
        assert_eq!(read_with(text, &options).unwrap().sample.width(), 7);
    }
    assert_eq!(
        read("colour,label\n?,1\nr,0\ng,0\nb,0\n").sample.to_string(),
        "***|1\n001|0\n010|0\n100|0\n"
    );
}

#[test]
fn the_target_is_named_or_last() {
    assert_eq!(target("a,CLASS,b\n1,0,1\n"), "CLASS");
    assert_eq!(target("a,b,c\n1,0,1\n"), "c");
    assert_eq!(target("a,b,id\n1,0,7\n0,1,8\n1,1,12\n"), "b");
    let text = "kind,a\ncat,1\ndog,0\nhen,1\n";
    let mut options = Options { target: Some("1".into()), ..Options::default() };
    let message = read_with(text, &options).unwrap_err();
    assert!(
        message.contains(r#"t.csv:4: the target "kind" has 3 values: "cat", "dog", "hen""#)
            && message.contains("`positive`")
    );
    options.positive = Some("Dog".into());
    assert_eq!(read_with(text, &options).unwrap().sample.to_string(), "1|0\n0|1\n1|0\n");
    options.positive = Some("cow".into());
    assert!(read_with(text, &options).unwrap_err().contains("is no value"));
    options.target = Some("sort".into());
    assert!(read_with(text, &options).unwrap_err().contains("none of the 2 columns"));
}

#[test]
fn quoted_cells_hold_separators_quotes_and_line_breaks() {
    let table = read("a,label\n\"x,\ny\",1\n\"say \"\"hi\"\"\",0\n5\" disk,1\n");
    assert_eq!(names(&table), "a=5\" disk a=say \"hi\" a=x,\ny");
}

#[test]
fn categories_may_straddle_words() {
    let text = format!(
        "a,b,label\n{}?,v0,0\n",
        (0..200).map(|row| format!("v{},v{},1\n", row % 50, row % 40)).join("")
    );
    let sample = read(&text).sample;
    assert!(sample.iter().take(200).all(|(row, _)| row.ones.len() == 2 && row.masked.is_empty()));
    assert_eq!(sample.row(200).to_string(), format!("{}1{}", "*".repeat(50), "0".repeat(39)));
}

#[test]
fn faults_name_their_line() {
    refused(
        &format!("{CLEAN}end"),
        "t.csv:7: the row \"end\" has 1 cell where the table has 3 columns",
    );
    refused(&CLEAN.replace("0,green,0", "0,green,0,1"), "t.csv:3:");
    refused("a,b,label\n1,0\n0,1\n", "t.csv:2:");
    refused("1,0\n1,0,1\n0,1,1\n", "t.csv:2:");
    refused(&CLEAN.replace("green", "\"green"), "t.csv:3: a quote opens here");
    refused(&format!("{CLEAN}Total,,2\n"), "t.csv:7: the row \"Total\" holds totals");
    assert_eq!(read("a,b,label\nmaybe,maybe,1\n1,0,1\n0,1,0\n").sample.width(), 6);
    refused("a,b,label\nkg,cm,\n1,0,1\n0,1,0\n", "t.csv:2:");
    refused("a,b,label\n1,0,1\n0,1,0\na,b,label\n1,1,1\n", "t.csv:4:");
    refused("\n \n", "the table is empty");

    refused(&"1,".repeat((1 << 20) + 1), "past the limit");
}

#[test]
fn a_cell_of_seven_high_bytes_is_a_value_like_any_other() {
    let text = [&b"a,class\n1,"[..], &[0xff; 7], b"\n0,no\n"].concat();
    let table = read_with(text, &Options::default()).unwrap();
    assert_eq!((table.sample.len(), table.sample.labels().iter().all_unique()), (2, true));
}
