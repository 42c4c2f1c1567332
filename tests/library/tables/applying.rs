//! Saved hypotheses and named formulas on other tables.

use std::io::Write;

use super::reading::read;
use crate::formats::table::{Model, Options, Stream, Subject};
use crate::formats::{Names, Source, text};
use crate::logic::{Formula, Truth, Var};

const VERSION_1: &str = r#"{"version":1,"type":"dnf","terms":[[-1,4]],"coding":{"header":true,"width":4,"columns":[{"name":"sex","number":1,"kind":"boolean","zero":"female","one":"male"},{"name":"colour","number":2,"kind":"categorical","values":["blue","green","red"]},{"name":"tall","number":3,"kind":"boolean","zero":"0","one":"1"}],"target":{"name":"class","number":4,"positive":"well","negative":"ill","others":false},"missing":[]}}"#;

fn model() -> Model {
    Model::from_json("rule.json", VERSION_1).unwrap().unwrap()
}

fn open(subject: Subject<'_>, text: &str) -> Result<Stream, String> {
    Stream::open(Source::from_text("t.csv", text), subject, &Options::default())
        .map_err(|error| error.to_string())
}

/// The rows, and after them the error if there is one.
fn rows(subject: Subject<'_>, text: &str) -> String {
    let mut found = String::new();
    let ended = open(subject, text).and_then(|mut stream| {
        while let Some(batch) = stream.batch(2).map_err(|error| error.to_string())? {
            found += &batch.to_string().replace('\n', " ");
        }
        Ok(())
    });
    found + &ended.err().unwrap_or_default()
}

fn filled(text: &str, values: &[Truth]) -> String {
    let (mut stream, mut out) = (open(Subject::Saved(&model()), text).unwrap(), Vec::new());
    let mut values = values.chunks(2);
    while stream.batch(2).unwrap().is_some() {
        stream.fill(values.next().unwrap(), &mut out).unwrap();
    }
    stream.finish(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn version_1_is_read_and_written() {
    let table =
        read("sex,colour,tall,class\nmale,red,1,ill\nfemale,green,0,well\nmale,blue,0,ill\n");
    assert_eq!(model().coding, table.coding);
    let mut written = Vec::new();
    model().write(&mut written).unwrap();
    assert_eq!(String::from_utf8(written).unwrap().trim_end(), VERSION_1);
    assert_eq!(Model::from_json("f", r#"{"type":"parity","attributes":[1]}"#).unwrap(), None);
    for (from, to, expected) in [
        (":1,\"type", ":3,\"type", "version 3"),
        ("[-1,4]", "[9]", "attribute 9"),
        ("\"number\":2", "\"number\":0", "outside"),
    ] {
        assert!(
            Model::from_json("f", &VERSION_1.replace(from, to))
                .unwrap_err()
                .to_string()
                .contains(expected)
        );
    }
}

#[test]
fn rules_print_in_the_tables_words() {
    let (worded, names) = model().coding.worded(&model().formula);
    assert_eq!(text::display(&worded, &names).to_string(), "sex=female & colour=red");
}

#[test]
fn a_saved_hypothesis_finds_its_columns() {
    let model = model();
    let rows = |text| rows(Subject::Saved(&model), text);
    assert_eq!(
        rows("note;Colour;class;sex\nx;RED;well;female\ny;?;ill;male\nz;blue;;NA\n"),
        "0001*|1 1****|0 *100*|* "
    );
    assert_eq!(rows("Spring intake\ncolour,sex\npink,male\n"), "1000*|* ");
    assert_eq!(rows("female,red,1,ill\n"), "0001*|0 ");
    assert_eq!(rows("female,red,1\n"), "0001*|* ");
    assert!(
        rows("sex,color\nmale,red\n")
            .starts_with("t.csv:1: the formula needs the column \"colour\"")
    );
    assert_eq!(rows("sex,colour\nmale,red\nrobot,red\n"), "1001*|* *001*|* ");
    let mut stream = open(Subject::Saved(&model), "colour,sex\npink,male\n").unwrap();
    stream.batch(9).unwrap();
    assert!(stream.notes()[0].contains("\"pink\""));
}

#[test]
fn declared_variables_are_masked_when_absent_and_unknown_names_are_refused() {
    let (formula, names) =
        (Formula::cnf([Var::all(3).map(Var::positive)]), Names::from_iter(["USB", "WIFI"]));
    let rows = |text| rows(Subject::Declared { formula: &formula, names: &names, width: 3 }, text);
    assert_eq!(rows("x3,USB,label\nyes,0,1\n,,\n?,,\n"), "0*1|1 ***|* ");
    assert_eq!(rows("WIFI\n1\n"), "*1*|* ");
    assert_eq!(rows("1,0,?,1\n"), "10*|1 ");
    assert!(rows("USB,WLAN\n1,1\n").starts_with("t.csv:1: unknown name \"WLAN\""));
    assert!(rows("USB\n1\n-1\n0\n").starts_with("1**|* 0**|* t.csv:4:"));
    assert!(rows("USB,USB\n1,1\n").contains("two columns"));
    assert!(rows("USB,WIFI\n1,2\n").starts_with("t.csv:2:"));
}

#[test]
fn a_written_formula_tests_columns_and_values() {
    let (formula, names) = text::parse_with_new_names("colour=red & tall | colour=blue").unwrap();
    let subject = Subject::Written { formula: &formula, names: &names };
    let table = "colour,age,tall\nred,31,y\npink,40,n\n?,7,?\n";
    assert_eq!(rows(subject, table), "1100|* 0001|* ****|* ");
    let stream = open(subject, table).unwrap();
    assert_eq!(
        text::display(stream.formula(), stream.names()).to_string(),
        "(colour=red & tall) | colour=blue"
    );
    assert!(rows(subject, "colour,short\nred,1\n").contains("needs the column \"tall\""));
    let (formula, names) = text::parse_with_new_names("tall=yes").unwrap();
    assert_eq!(
        rows(Subject::Written { formula: &formula, names: &names }, table),
        "10|* 01|* **|* "
    );
    let (formula, names) = text::parse_with_new_names("x2").unwrap();
    assert_eq!(
        rows(Subject::Written { formula: &formula, names: &names }, "class,a,b\n0,0,1\n"),
        "*1|0 "
    );
}

#[test]
fn a_row_is_handed_over_while_the_pipe_is_open() {
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"sex,colour\nmale,red\n").unwrap();
    let model = model();
    let mut stream =
        Stream::open(Source::new("-", reader), Subject::Saved(&model), &Options::default())
            .unwrap();
    assert_eq!(stream.batch(512).unwrap().unwrap().len(), 1);
    writer.write_all(b"female,blue\n\n").unwrap();
    assert_eq!(stream.batch(512).unwrap().unwrap().len(), 1);
}

#[test]
fn filling_changes_only_missing_targets() {
    use Truth::{One, Star, Zero};
    let table =
        "Title\nsex; class ;colour\nmale; ?;\"red\"\nmale;ill;red\n\nmale;NA;red\nmale;;red\n\n";
    assert_eq!(
        filled(table, &[One, One, Star, Zero]),
        table.replace(" ?", " well").replace(";;", ";ill;")
    );
    assert_eq!(
        filled("sex,colour\nmale,red\nmale,?\n", &[Zero, Star]),
        "sex,colour,class\nmale,red,ill\nmale,?,?\n"
    );
    let arff = "@relation r\n@attribute sex {male}\n@attribute colour {red}\n";
    assert_eq!(
        filled(&format!("{arff}@data\nmale,red\n"), &[One]),
        format!("{arff}@attribute class {{ill,well}}\n@data\nmale,red,well\n")
    );
}

#[test]
fn a_filled_value_stays_text_in_a_spreadsheet() {
    let model =
        Model::from_json("f", &VERSION_1.replace("well", "=A1").replace("\"ill\"", "\"a,b\""))
            .unwrap()
            .unwrap();
    let (mut stream, mut out) =
        (open(Subject::Saved(&model), "sex,colour\nmale,red\nmale,red\n").unwrap(), Vec::new());
    stream.batch(2).unwrap();
    stream.fill(&[Truth::One, Truth::Zero], &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    assert_eq!(out, "sex,colour,class\nmale,red,'=A1\nmale,red,\"a,b\"\n");
    assert_eq!(rows(Subject::Saved(&model), &out), "1001*|1 1001*|0 ");
}
