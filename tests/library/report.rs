//! Charts, and the records that they are drawn from.

use crate::eval::cost::Measurement;
use crate::report::plot;
use crate::report::plot::{Axis, Chart, Series};

#[test]
fn a_plot_keeps_text_as_text_and_takes_any_numbers() {
    let odd = [(0.0, f64::NAN), (-1.0, 1.0), (f64::INFINITY, 2.0), (1e-30, 1e30), (1.0, 1.0)];
    let chart = |points: &[(f64, f64)]| {
        Chart::new("<script>\u{1}", Axis::log("a & b"), Axis::linear("y"))
            .with(Series::scatter("</text><b>", points.to_vec()))
            .with(Series::dashed("", points.to_vec()))
    };
    let picture = plot::svg(&[chart(&odd), chart(&[]), chart(&[(1.0, 0.0)])]);
    assert!(picture.contains("&lt;script&gt;") && picture.contains("a &amp; b"));
    assert!(!picture.contains("<b>") && !picture.contains('\u{1}') && !picture.contains("NaN"));
}

#[test]
fn version_1_of_a_curve_stays_readable() {
    let line = r#"{"kind":"simulate","version":1,"class":"parity","attributes":2,"relevant":2,
        "density":0.5,"sensor":"none","goal":"small","trials":1,"test_rows":10,"seed":0,"epsilon":0.1,
        "delta":0.05,"concealment":0.0,"exact_concealment":"0","occam_sample_size":44.0,
        "accurate_sample_size":44.0,"rows":5,"undecided":0,
        "rates":{"conflict":0.5,"error":0.5,"abstention":0.0},"quantiles":null,"occam_bound":0.9,"error_bound":0.5}"#;
    assert!(plot::curves(&[serde_json::from_str(line).unwrap()]).contains("parity, n = 2"));
}

#[test]
fn version_1_of_a_measurement_stays_readable() {
    let line = r#"{"kind":"bench","version":1,"file":"m.cnf","variables":3,"size":4,"mask_rate":0.5,
        "method":"kleene","rows":8,"seconds_per_row":1e-8,"stars":4,"false_stars":2,"disagreements":0,
        "stages":{"direct":8,"propagation":0,"models":0,"search":0,"solver":0},"out_of_time":0}"#;
    assert_eq!(serde_json::from_str::<Measurement>(line).unwrap().false_star_rate(), 0.25);
}
