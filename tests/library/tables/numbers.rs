//! Cuts and many classes, from the text of a table to its answers, against brute force on numbers.

use itertools::{Itertools, iproduct};
use rand::RngExt;

use crate::formats::Input;
use crate::formats::table::Options;
use crate::learn::Goal;
use crate::logic::{Class, Family, SeededRng, Truth, seeded};
use crate::sat::Deadline;
use crate::{ClassWeights, EvalOptions, FitOptions, LearnOptions, Reading};

/// Two numeric columns with values from 0 to 3, and a class.
type Row = ([Option<u8>; 2], usize);

/// A column, a cut, and whether the number is to be above it.
type Test = (usize, f64, bool);

const CLASSES: [&str; 3] = ["ant", "bee", "cat"];

fn random_rows(rng: &mut SeededRng, classes: usize) -> Vec<Row> {
    let row = |index: usize, rng: &mut SeededRng| {
        let cells =
            [(); 2].map(|()| (index == 0 || rng.random_bool(0.8)).then(|| rng.random_range(0..4)));
        (cells, if index < classes { index } else { rng.random_range(0..classes) })
    };
    (0..rng.random_range(3..9)).map(|index| row(index, rng)).collect()
}

fn table(rows: &[Row]) -> Input {
    let cell = |cell: Option<u8>| cell.map_or("?".into(), |number| number.to_string());
    let lines = rows
        .iter()
        .map(|([a, b], class)| format!("{},{},{}\n", cell(*a), cell(*b), CLASSES[*class]));
    Input::text("t.csv", format!("a,b,class\n{}", lines.format("")))
}

fn reading() -> Reading {
    Reading {
        format: None,
        table: Options { numeric: vec!["a".into(), "b".into()], ..Options::default() },
    }
}

/// The classes that a list gives the completions of `cells`. Cuts lie at odd eighths.
fn reached(rules: &[(Test, usize)], default: usize, cells: [Option<u8>; 2]) -> Vec<usize> {
    let numbers = |column: usize| {
        let near = rules
            .iter()
            .filter(|((other, ..), _)| *other == column)
            .flat_map(|((_, cut, _), _)| [cut - 0.125, cut + 0.125]);
        cells[column].map_or_else(|| near.chain([0.0]).collect_vec(), |number| vec![number.into()])
    };
    let class = |(a, b): (f64, f64)| {
        rules
            .iter()
            .find(|((column, cut, above), _)| ([a, b][*column] > *cut) == *above)
            .map_or(default, |rule| rule.1)
    };
    iproduct!(numbers(0), numbers(1)).map(class).sorted().dedup().collect()
}

/// Every list of at most two of `tests`.
fn lists(tests: &[Test], classes: usize) -> impl Iterator<Item = (Vec<(Test, usize)>, usize)> {
    let rules = iproduct!(tests.iter().copied(), 0..classes).collect_vec();
    (0..=2)
        .flat_map(move |size| rules.clone().into_iter().permutations(size))
        .cartesian_product(0..classes)
}

#[test]
fn fit_finds_the_cheapest_list_and_its_rule_applies_to_the_raw_rows() {
    for seed in 0..40 {
        let (rng, classes) = (&mut seeded(seed, 0), 2 + seed as usize % 2);
        let rows = random_rows(rng, classes);
        let gaps = |column: usize| {
            let values =
                rows.iter().filter_map(|row| row.0[column]).unique().sorted().dropping_back(1);
            iproduct!([column], values.map(|value| f64::from(value) + 0.375), [false, true])
        };
        let weights = [2.0, 1.0, 1.0];
        let cost = |(rules, default): (Vec<(Test, usize)>, usize)| {
            let price = |&(cells, class): &Row| match &reached(&rules, default, cells)[..] {
                given if !given.contains(&class) => weights[class],
                [_] => 0.0,
                _ => 0.5 * weights[class],
            };
            rows.iter().map(price).sum::<f64>() + 0.25 * rules.len() as f64
        };
        let least = lists(&gaps(0).chain(gaps(1)).collect_vec(), classes)
            .map(cost)
            .fold(f64::MAX, f64::min);

        let class_weight = "ant=2".parse::<ClassWeights>().unwrap();
        let options = FitOptions {
            size_cost: Some(0.25),
            max_size: Some(2),
            class_weight,
            reading: reading(),
            ..FitOptions::default()
        };
        let best =
            crate::fit(table(&rows), Class::of(Family::DecisionList(1)), &options, Deadline::NEVER)
                .unwrap();
        assert_eq!((best.cost, best.is_optimal), (least, true), "{rows:?}");
        assert_eq!(best.cuts.map(|cuts| cuts.searched), best.cuts.map(|cuts| cuts.possible));
        assert_eq!(
            best.rules.iter().map(|rule| rule.correct).sum::<usize>(),
            best.rule.score.correct
        );

        let mut saved = Vec::new();
        best.model().write(&mut saved).unwrap();
        let mut options = EvalOptions { explain: true, certify: true, ..EvalOptions::default() };
        let applied =
            crate::evaluate(Input::text("f.json", saved), table(&rows), &options, Deadline::NEVER)
                .unwrap();
        options.reading.table.positive = (classes == 2).then(|| "bee".into());
        let written = crate::evaluate(
            Input::text("f.txt", &best.rule.text),
            table(&rows),
            &options,
            Deadline::NEVER,
        )
        .unwrap();
        assert_eq!(
            (applied.summary.score, written.summary.score),
            (best.rule.score, best.rule.score),
            "{}",
            best.rule.text
        );
        assert_eq!(
            (applied.values, applied.classes, applied.faults),
            (written.values, written.classes, Vec::new())
        );
    }
}

#[test]
fn learn_says_none_only_where_no_cuts_fit() {
    // A conjunction of cuts is a box. Two cuts in each gap and beyond each end make every one that differs.
    let cuts =
        (-1..4).flat_map(|whole| [0.375, 0.625].map(|part| f64::from(whole) + part)).collect_vec();
    let sides = |column: usize| {
        let side =
            |above| cuts.iter().map(move |&cut| Some(((column, cut, above), 0))).chain([None]);
        iproduct!(side(false), side(true))
            .map(|(low, high)| low.into_iter().chain(high).collect_vec())
            .collect_vec()
    };
    let mut answers = [0, 0];
    for seed in 0..30 {
        let rows = random_rows(&mut seeded(seed, 1), 2);
        let fits = |rules: &Vec<(Test, usize)>| {
            rows.iter().all(|(cells, class)| reached(rules, 1, *cells).contains(class))
        };
        let least = iproduct!(sides(0), sides(1))
            .map(|(a, b)| [a, b].concat())
            .filter(fits)
            .map(|rules| rules.len())
            .min();
        let options =
            LearnOptions { goal: Goal::Minimal, reading: reading(), ..LearnOptions::default() };
        let found =
            crate::learn(table(&rows), Class::of(Family::Conjunction), &options, Deadline::NEVER)
                .unwrap();
        assert_eq!(
            (found.rule.as_ref().map(|rule| rule.size), found.minimal),
            (least, true),
            "{rows:?}"
        );
        answers[usize::from(least.is_some())] += 1;
    }
    assert!(answers.iter().all(|&count| count > 5), "{answers:?}");
}

#[test]
fn learn_finds_the_one_cut_among_thousands() {
    let lines = (0..5000)
        .map(|row| row * 7919 % 5000)
        .map(|x| format!("{x}.5,{},{}\n", x % 97, u8::from(x > 1234)));
    let rows = Input::text("t.csv", format!("x,noise,label\n{}", lines.format("")));
    let found =
        crate::learn(rows, Class::of(Family::Conjunction), &Default::default(), Deadline::NEVER)
            .unwrap();
    assert_eq!(
        found.rule.map(|rule| (rule.text, rule.score.correct)),
        Some(("x>1235".into(), 5000))
    );
}

fn evaluated(formula: &str, table: &str, options: &EvalOptions) -> crate::Evaluation {
    crate::evaluate(
        Input::text("f.txt", formula),
        Input::text("t.csv", table),
        options,
        Deadline::NEVER,
    )
    .unwrap()
}

#[test]
fn a_missing_number_completes_to_a_number() {
    for (formula, expected) in [
        ("age>60 & !age>40", "0000"),
        ("age>40 | age <= 60", "1111"),
        ("age>40", "001*"),
        ("age>=40", "011*"),
        ("x1>40", "001*"),
        ("x1>0 & x1<50", "010*"),
        ("age < 40", "100*"),
        ("if age>-2.5e0 then 1 else 0", "011*"),
        ("\"age>40\" + \"age>60\" >= 2", "001*"),
    ] {
        let found = evaluated(formula, "age,x\n-3,a\n40,a\n61.5,a\n?,a\n", &EvalOptions::default());
        assert_eq!(found.values.into_iter().flatten().join(""), expected, "{formula}");
    }
}

#[test]
fn every_printed_rule_reads_back() {
    for (family, table) in [
        (Family::Threshold, "b,class\nred,1\nblue,0\ngreen,0\n"),
        (Family::Threshold, "b,class\n1.5,0\n2.5,1\n3.5,1\n"),
        (Family::Conjunction, "x1,class\n1.5,0\n2.5,1\n3.5,1\n"),
        (Family::Conjunction, "b>2,b,class\n1,1.5,0\n1,2.5,1\n1,3.5,1\n"),
    ] {
        let found = crate::learn(
            Input::text("t.csv", table),
            Class::of(family),
            &Default::default(),
            Deadline::NEVER,
        )
        .unwrap();
        let text = found.rule.unwrap().text;
        assert_eq!(
            evaluated(&text, table, &EvalOptions::default()).summary.score.correct,
            3,
            "{text}"
        );
    }
    let table = "a,class\n1,0\n1,0\n0,1\n0,2\n";
    let best = crate::fit(
        Input::text("t.csv", table),
        Class::of(Family::DecisionList(1)),
        &FitOptions { max_size: Some(0), ..FitOptions::default() },
        Deadline::NEVER,
    )
    .unwrap();
    assert_eq!(
        evaluated(&best.rule.text, table, &EvalOptions::default()).summary.score,
        best.rule.score
    );
}

#[test]
fn a_word_among_numbers_is_missing_however_long_the_table() {
    let learned = crate::learn(
        Input::text("t.csv", "age,class\n30.5,0\n50.5,1\n60,1\n"),
        Class::of(Family::Conjunction),
        &Default::default(),
        Deadline::NEVER,
    );
    let model = learned.unwrap().model().unwrap();
    for rows in [10, 1000] {
        let table = Input::text("t.csv", format!("age\nyes\n{}\n", (0..rows).join("\n")));
        let found =
            crate::evaluate(model.clone(), table, &Default::default(), Deadline::NEVER).unwrap();
        assert_eq!((found.values[0], found.summary.notes.len()), (Some(Truth::Star), 1));
    }
}

#[test]
fn an_abstention_names_the_columns_to_measure() {
    let options = EvalOptions { explain: true, ..EvalOptions::default() };
    let rule = "if age>60 then old else if fit then young else if age>40 then tired else if tall then young else young";
    let found = evaluated(rule, "age,fit,tall\n?,0,?\n70,?,?\n", &options);
    assert_eq!(found.classes, [None, Some("old".into())]);
    assert_eq!(
        found.evidence[0].measure.iter().join("; "),
        "age: young if !age>40, tired if age>40 & !age>60, old if age>60"
    );

    let found = evaluated("x2 & x3", "1,*,1,1\n", &options);
    assert_eq!(found.evidence[0].completions, Some(["1011".into(), "1111".into()]));
    assert_eq!(found.evidence[0].measure.iter().join("; "), "x2: 0 if !x2, 1 if x2");

    let mut out = Vec::new();
    let table = Input::text("t.csv", "age,fit,tall\n70,?,1\n50,?,1\n");
    crate::annotate(
        Input::text("f.txt", rule),
        table,
        &mut out,
        &Default::default(),
        Deadline::NEVER,
    )
    .unwrap();
    let expected = "age,fit,tall,prediction,reason\n70,?,1,old,age>60\n50,?,1,?,\"measure fit: tired if !fit, young if fit\"\n";
    assert_eq!(String::from_utf8(out).unwrap(), expected);
}

#[test]
fn cross_validation_shows_a_rule_that_finds_nobody() {
    let lines = (0..100)
        .map(|row| format!("{},{}\n", u8::from(row < 20), if row < 5 { "sick" } else { "well" }));
    let rows = Input::text("t.csv", format!("cough,class\n{}", lines.format("")));
    let validated = |class_weight| {
        let options = FitOptions { folds: Some(5), class_weight, ..FitOptions::default() };
        let folds =
            crate::fit(rows.clone(), Class::of(Family::DecisionList(1)), &options, Deadline::NEVER)
                .unwrap()
                .cross_validation
                .unwrap();
        (folds.majority, folds.confusion)
    };
    assert_eq!(validated(ClassWeights::Equal), (95, vec![vec![0, 5, 0], vec![0, 95, 0]]));
    assert_eq!(validated(ClassWeights::Balanced), (95, vec![vec![5, 0, 0], vec![15, 80, 0]]));
}
