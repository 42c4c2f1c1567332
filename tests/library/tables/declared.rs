//! ARFF as Weka reads it, and what a table says of its own cells.

use itertools::Itertools;

use super::reading::{read, read_with};
use crate::formats::Input;
use crate::formats::table::{Options, Table};
use crate::logic::{Class, Family};
use crate::sat::Deadline;

fn names(table: &Table) -> String {
    table.coding.names().iter().map(|(_, name)| name).join(" ")
}

fn arff(values: &str, rows: &str) -> String {
    format!("@relation r\n@attribute a {values}\n@attribute class {{neg,pos}}\n@data\n{rows}")
}

fn filled(formula: &str, name: &str, table: &str) -> String {
    let mut out = Vec::new();
    crate::fill(
        Input::text("f.txt", formula),
        Input::text(name, table),
        &mut out,
        &Default::default(),
        Deadline::NEVER,
    )
    .unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn declared_values_stay_apart_and_only_a_bare_question_mark_is_missing() {
    for [first, second] in
        [["Low", "low"], ["1.1", "1.10"], ["EU", "NA"], ["'?'", "ok"], ["Y", "y"], ["''", "x"]]
    {
        let table = read(&arff(
            &format!("{{{second},{first}}}"),
            &format!("{first},neg\n{second},pos\n?,pos\n"),
        ));
        assert_eq!(table.sample.to_string(), "0|0\n1|1\n*|1\n", "{first}");
    }
    let codes = (1..=13).join(",");
    let table = read(&arff(
        &format!("{{{codes}}}"),
        &(1..=12).map(|code| format!("{code},pos\n")).join(""),
    ));
    assert_eq!((table.sample.domain().categories().len(), table.sample.width()), (1, 13));
    assert_eq!(names(&read(&arff("integer", "1,neg\n2,pos\n3,neg\n"))), "a>1 a>2");
}

#[test]
fn every_way_to_write_arff_rows_gives_the_same_sample() {
    let values = "{n, 'a b',\n  \"50\\%\"} % note";
    for rows in [
        "n,neg\n'a b',pos\n'50\\%',?\n",
        "n,neg % it's\n% '\n\"a b\" , pos%\n'50\\045',?\n",
        "n\tneg\n'a b' pos\n'50%'  ?\n",
        "{}\n{0 'a b', 1 pos}\n{0 '50%',1 ?}\n",
        "n,neg,{5}\n{0 'a b', 1 pos}, {0.5}\n'50%',? {1}\n",
    ] {
        for text in [arff(values, rows), arff(values, rows).replace("@data\n", "@DATA ")] {
            let table = read(&text);
            assert_eq!(
                (names(&table).as_str(), table.sample.to_string().as_str()),
                ("a=50% a=a b a=n", "001|0\n010|1\n100|*\n"),
                "{text}"
            );
            assert_eq!(table.notes.len(), usize::from(rows.contains("{5}")));
        }
    }
}

#[test]
fn what_a_declaration_rules_out_is_refused_with_its_line() {
    for (values, rows, expected) in [
        (
            "{x,y}",
            "x,neg\nz,pos\n",
            "t.csv:6: \"z\" in the column \"a\" is none of its declared values",
        ),
        ("{x,y}", "x,neg\ny,Pos\n", "t.csv:6: \"Pos\" in the column \"class\""),
        ("real", "1.5,neg\nNA,pos\n", "t.csv:6: \"NA\" in the column \"a\" is no number"),
        ("real", "{1 pos, 0 2}\n", "t.csv:5: the index \"0\" is out of place"),
        ("real", "{0 2\n", "t.csv:5:"),
        ("real", "'1,neg\n", "t.csv:5: a quote opens here"),
        ("reel", "", "t.csv:2: the type \"reel\""),
        ("relational", "", "t.csv:2: a relational attribute"),
    ] {
        let message = read_with(arff(values, rows), &Options::default()).unwrap_err();
        assert!(message.starts_with(expected), "{message}");
        let options = crate::EvalOptions {
            reading: crate::Reading {
                format: None,
                table: Options { positive: Some("pos".into()), ..Options::default() },
            },
            ..Default::default()
        };
        let applied = crate::evaluate(
            Input::text("f.txt", if values == "real" { "a>1" } else { "a=x" }),
            Input::text("t.csv", arff(values, rows)),
            &options,
            Deadline::NEVER,
        );
        assert_eq!(applied.unwrap_err().to_string(), message);
    }
}

#[test]
fn filling_keeps_real_labels_and_uses_the_tables_words() {
    let head = "@relation r\n@attribute a {0,1}\n@attribute class {no,yes}\n@data\n";
    assert_eq!(
        filled("a", "t.arff", &format!("{head}1,? % c\n{{1 ?}}\n")),
        format!("{head}1,yes % c\n{{1 no}}\n")
    );
    assert_eq!(filled("a", "t.csv", "a,class\n0,No\n1,?\n"), "a,class\n0,No\n1,Yes\n");
    assert_eq!(
        filled("b", "t.csv", "a,class,b\n\"x,\"\"y\",?,1\n"),
        "a,class,b\n\"x,\"\"y\",1,1\n"
    );

    let head = head.replace("{no,yes}", "{NA,EU}");
    let table = |rows: &str| Input::text("t.arff", format!("{head}{rows}"));
    let learned = crate::learn(
        table("0,EU\n1,NA\n"),
        Class::of(Family::Conjunction),
        &Default::default(),
        Deadline::NEVER,
    );
    let mut out = Vec::new();
    crate::fill(
        learned.unwrap().model().unwrap(),
        table("0,NA\n1,?\n"),
        &mut out,
        &Default::default(),
        Deadline::NEVER,
    )
    .unwrap();
    assert_eq!(String::from_utf8(out).unwrap(), format!("{head}0,NA\n1,NA\n"));
}

#[test]
fn what_is_masked_or_merged_is_told_and_can_be_turned_off() {
    let text = "region,code,class\nNA,1.1,0\nEU,1.10,1\nAS,2,1\n?,2,0\n";
    let told = serde_json::to_string(&read(text).cleaned).unwrap();
    assert_eq!(
        told,
        r#"[{"column":"region","missing":2,"markers":["NA"]},{"column":"code","missing":0,"merged":[["1.1","1.10"]]}]"#
    );
    let options = Options { verbatim: true, ..Options::default() };
    let table = read_with(text, &options).unwrap();
    assert_eq!(names(&table), "region=AS region=EU region=NA code=1.1 code=1.10 code=2");
    assert_eq!(table.sample.to_string(), "001100|0\n010010|1\n100001|1\n***001|0\n");
}

#[test]
fn headers_follow_rfc_4180() {
    for (text, expected) in [
        ("% off,member,label\n1,0,1\n0,1,0\n", "% off member"),
        ("% by hand, quickly, again\na,b,label\n1,0,1\n0,1,0\n", "a b"),
        ("\"two\nlines\",b,label\n1,0,1\n0,1,0\n", "two\nlines b"),
        ("a,label\n\"x;y\nz;w\nv;u\",1\n\"p;q\nr;s\nt;o\",0\n", "a=x;y\nz;w\nv;u"),
        ("\"a\" \"b\" \"label\"\n\"1\" 1 0 1\n\"2\" 0 1 0\n\"3\" 1 1 0\n", "a b"),
        ("\"\",\"a\",\"label\"\n\"7\",1,1\n\"2\",0,0\n\"5\",1,0\n", "a"),
        ("smoker,label\n1.0,1\n0.0,0\n", "smoker"),
        ("a, b, label\n1, \"p, q\", 1\n0, \"x\ny\", 0\n", "a b=x\ny"),
    ] {
        assert_eq!(names(&read(text)), expected, "{text}");
    }
}

#[test]
fn the_label_one_is_the_same_in_any_letter_case() {
    for [zero, one] in [["Down", "Up"], ["down", "up"], ["DOWN", "UP"], ["-", "+"], ["-ve", "+ve"]]
    {
        assert_eq!(
            read(&format!("a,label\n1,{one}\n0,{zero}\n")).coding.target.unwrap().positive,
            one
        );
    }
}

#[test]
fn numbers_read_the_same_however_a_locale_writes_them() {
    let expected = names(&read("w,label\n0.125,0\n1234.5,1\n2500,0\n"));
    for text in [
        "w;label\n0,125;0\n1.234,5;1\n2 500;0\n",
        "w,label\n.125,0\n\"1,234.50\",1\n\"2,500\",0\n",
        "w\tlabel\n0,125\t0\n1234,5\t1\n2.5e3\t0\n",
    ] {
        assert_eq!(names(&read(text)), expected, "{text}");
    }
    for text in ["w;label\n1.200;0\n950;0\n2.500,5;1\n", "w,label\n\"1,250\",0\n\"1,5\",0\n3,1\n"] {
        assert!(
            read_with(text, &Options::default()).unwrap_err().contains("t.csv:2: \"1"),
            "{text}"
        );
        let applied = crate::evaluate(
            Input::text("f.txt", "w>2"),
            Input::text("t.csv", text),
            &Default::default(),
            Deadline::NEVER,
        );
        assert!(applied.unwrap_err().to_string().contains("a fraction or over a thousand"));
    }
    assert_eq!(read("w,label\n1,1\n2,0\n3,1\n99,0\nrefused,0\n1,1\n").sample.width(), 5);
    let mixed = read("w,a,label\n0.5,1,0\n1.5,0,1\nheavy,1,1\n2.5,0,0\n");
    assert_eq!(mixed.left_out[0].to_string(), "w (numbers and text, such as \"heavy\" on line 4)");
}

#[test]
fn a_table_with_nothing_to_learn_from_is_refused() {
    for (text, expected) in [
        ("a,label\n", "the table has no rows"),
        ("a,label\n1,?\n0,\n", "no row has a label"),
        (
            "id,label\n1,0\n2,1\n",
            "no column has values to predict \"label\" from; left out: id (identifier)",
        ),
        ("a,label\n?,0\n?,1\n", "no column has values"),
    ] {
        let (rows, class) = (Input::text("t.csv", text), Class::of(Family::Conjunction));
        let fitted =
            crate::fit(rows.clone(), class, &Default::default(), Deadline::NEVER).map(drop);
        let learned = crate::learn(rows, class, &Default::default(), Deadline::NEVER).map(drop);
        assert!(
            [fitted, learned]
                .into_iter()
                .all(|result| result.unwrap_err().to_string().contains(expected)),
            "{text}"
        );
    }
}

#[test]
fn every_command_finds_the_same_rows() {
    let values = |formula: Input, text: &str| {
        let found = crate::evaluate(
            formula,
            Input::text("t.csv", text),
            &Default::default(),
            Deadline::NEVER,
        );
        found.unwrap().values.into_iter().flatten().join("")
    };
    for text in [
        "Spring survey\nx1,x2,label\n1,0,1\n0,0,0\n",
        "2024\nx1,x2,label\n1,0,1\n0,0,0\n",
        "Survey,,\nx1,x2,label\n1,0,1\n,,\n0,0,0\n,,\n",
        "x1,x2,label\nr1,1,0,1\nr2,0,0,0\n",
    ] {
        assert_eq!(read(text).sample.labels().iter().join(""), "10", "{text}");
        for formula in [Input::text("f.cnf", "p cnf 2 1\n1 2 0\n"), Input::text("f.txt", "x1 | x2")]
        {
            assert_eq!(values(formula, text), "10", "{text}");
        }
    }
    let constant = crate::fit(
        Input::text("t.csv", "w,label\n1.5,1\n2.5,1\n3.7,1\n"),
        Class::of(Family::Conjunction),
        &Default::default(),
        Deadline::NEVER,
    );
    let mut saved = Vec::new();
    constant.unwrap().model().write(&mut saved).unwrap();
    assert_eq!(values(Input::text("f.json", saved), "w\n7\n8\n"), "11");
    assert_eq!(values(Input::text("f.txt", "x0 & !x1"), "x0,x1,x2\n1,0,0\n1,1,0\n"), "10");
}
