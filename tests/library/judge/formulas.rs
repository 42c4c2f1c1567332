//! Formulas as text and JSON.

use itertools::Itertools;
use proptest::prelude::*;

use crate::formats::dimacs::Header;
use crate::formats::formula::Format;
use crate::formats::text::MAX_NESTING;
use crate::formats::{Input, Names, formula, text};
use crate::generate::concepts::Concepts;
use crate::logic::{Class, Expr, Formula, Lit, Threshold};
use crate::tests::common::formulas::truth_table;
use crate::tests::common::{Folder, seeded_cases};

pub fn parse(formula: &str) -> Formula {
    text::parse(formula, &Names::default()).unwrap_or_else(|error| panic!("{formula}: {error}"))
}

fn print(formula: &Formula) -> String {
    text::display(formula, &Names::default()).to_string()
}

#[test]
fn every_small_concept_reads_back_in_its_class() {
    for class in (1..=3).flat_map(Class::all) {
        let concepts = Concepts::of(class, 3).unwrap();
        for (index, table) in concepts.tables().enumerate() {
            let printed = print(&concepts.formula(index));
            assert!(class.contains(&parse(&printed)), "{class}: {printed}");
            assert_eq!(truth_table(&parse(&printed), 3), table, "{printed}");
        }
    }
}

#[test]
fn operators_bind_as_documented() {
    type Meaning = fn(bool, bool, bool) -> bool;
    let cases: [(&str, Meaning); 13] = [
        ("!x1 & x2 ^ x3", |a, b, c| (!a & b) ^ c),
        ("x1 | x2 ^ x3", |a, b, c| a | (b ^ c)),
        ("x1 | x2 -> x3", |a, b, c| !(a | b) | c),
        ("x1->x2->x3", |a, b, c| !a | !b | c),
        ("(x1 -> x2) -> x3", |a, b, c| (a & !b) | c),
        ("x1 <-> x2 -> x3", |a, b, c| a == (!b | c)),
        ("x1 iff x2 IFF x3", |a, b, c| (a == b) == c),
        ("not (x1 xor x2) or x3 and true", |a, b, c| !(a ^ b) | c),
        ("¬x1 ∧ (x2 ∨ x3) # note\n implies !1", |a, b, c| !(!a & (b | c))),
        ("if x1 & !x2 then 1 else if x3 then 0 else true", |a, b, c| (a & !b) | !c),
        ("0.5*x1 + -0.25 x2 > 0.25", |a, b, _| a & !b),
        ("x1 + x2 <= 2x3 - 1", |a, b, c| c & !(a & b)),
        ("-x1-x1<0", |a, _, _| a),
    ];
    for ((written, meaning), i) in cases.into_iter().cartesian_product(0..8) {
        let value = parse(written).holds(|attribute| i >> attribute.index() & 1 == 1);
        assert_eq!(value, meaning(i & 1 != 0, i & 2 != 0, i & 4 != 0), "{written} on {i}");
    }
    let extreme = Threshold { weights: vec![i64::MIN, 0, i64::MAX], threshold: i64::MIN };
    assert_eq!(parse(&print(&Formula::Threshold(extreme.clone()))), Formula::Threshold(extreme));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (written, expected) in [
        ("", "line 1: expected an attribute"),
        ("x1 &\r\n\r\n& x2", "line 3: expected an attribute, 0, 1, `!` or `(`, found `&`"),
        ("(x1\n| x2\n", "line 2: expected an operator or `)`, found the end"),
        ("x1)", "found `)`"),
        ("x1\rx2", "line 2: expected an operator"),
        ("x0", "no attribute is called"),
        ("x99999999999999999999", "they run from x1"),
        ("fee-freeze >= 1", r#"called "fee-freeze"; a minus sign"#),
        ("x1$b", "double quotes"),
        ("\"open", "must end on its line"),
        ("if x1 | x2 then 1 else 0", "joined by &"),
        ("if x1 then 1", "expected `else`"),
        ("x1 + x2", "a comparison"),
        ("1e9999*x1 >= 1", "1,100 digits"),
    ] {
        let error = text::parse(written, &Names::default()).unwrap_err().to_string();
        assert!(error.contains(expected), "{written}: {error}");
    }
}

#[test]
fn long_chains_are_flat_and_deep_nesting_is_refused() {
    let many = 50_000;
    for operator in ["&", "|", "^", "->", "<->"] {
        let chain = format!("x1 {operator} ").repeat(many) + "x2";
        let left = "(".repeat(many) + "x2" + &format!("{operator} x1)").repeat(many);
        let right = format!("(x1 {operator}").repeat(many) + "x2" + &")".repeat(many);
        for written in [chain, right].into_iter().chain((operator != "->").then_some(left)) {
            assert_eq!(parse(&written).size(), many + 1);
        }
    }
    assert_eq!(print(&parse(&("!".repeat(many + 1) + "x1"))), "!x1");
    let nested = |depth| "!(x1 & ".repeat(depth) + "x2" + &")".repeat(depth);
    let deepest = parse(&nested(MAX_NESTING));
    assert_eq!(parse(&print(&deepest)), deepest);
    for depth in [MAX_NESTING + 1, many] {
        let error = text::parse(&nested(depth), &Names::default()).unwrap_err();
        assert!(error.to_string().contains("past the limit of 1000"));
    }
}

#[test]
fn files_read_by_extension_or_format() {
    let folder = Folder::new();
    let read = |name: &str, content: &str, format| {
        let input = Input::new(folder.write(name, content).path(name));
        formula::read(&input, format, Header::Enforce).map_err(|error| error.to_string())
    };
    let dimacs = read("a.cnf", "c 2 rain\np cnf 3 1\n1 -2 0\n", None).unwrap();
    assert_eq!(dimacs.declared_width, Some(3));
    assert_eq!(text::display(&dimacs.formula, &dimacs.names).to_string(), "x1 | !rain");
    let named = read("a.TXT", "\u{feff}wet & x2 & !\"a b\" & wet\r\n", None).unwrap();
    assert_eq!(print(&named.formula), "x3 & x2 & !x4 & x3");
    let record = r#"{"status":"consistent","hypothesis":{"type":"parity","attributes":[1,3]}}"#;
    assert_eq!(read("a", record, Some(Format::Json)).unwrap().formula, parse("x1 ^ x3"));
    let none = read("b.json", r#"{"status":"none","hypothesis":null}"#, None).unwrap_err();
    assert!(none.contains("no formula here"), "{none}");
    let broken = read("c.json", "{\"type\":\"dnf\",\n\"terms\":[[1,]]}", None).unwrap_err();
    assert!(broken.ends_with("c.json:2: expected value"), "{broken}");
}

pub fn trees(attributes: usize) -> impl Strategy<Value = Expr> {
    let leaf = (0..2 * attributes).prop_map(|code| Expr::Lit(Lit::from_code(code)));
    leaf.prop_recursive(4, 30, 4, |tree| {
        let operands = prop::collection::vec(tree.clone(), 0..4);
        prop_oneof![
            tree.prop_map(|tree| Expr::Not(Box::new(tree))),
            operands.clone().prop_map(Expr::And),
            operands.clone().prop_map(Expr::Or),
            operands.prop_map(Expr::Xor),
        ]
    })
}

proptest! {
    #![proptest_config(seeded_cases(1000))]

    #[test]
    fn any_tree_with_any_names_reads_back(
        formula in trees(4),
        given in prop::collection::vec("x[1-4]|Not|if|[a=.>1 \"\\\\\n#é-]{0,4}", 3),
    ) {
        let (formula, names) = (Formula::Nested { formula }, Names::from_iter(given));
        let printed = text::display(&formula, &names).to_string();
        let read = text::parse(&printed, &names).unwrap();
        prop_assert_eq!(truth_table(&read, 4), truth_table(&formula, 4), "{}", printed);
    }

    #[test]
    fn no_text_panics(written in "(x1|if|then|else|[01.()!&|^<>=*+\"é ≥#\n-]){0,12}") {
        if let Err(error) = text::parse_with_new_names(&written) {
            prop_assert!(error.line as usize <= written.matches('\n').count() + 1);
        }
    }
}
