use crate::claims;
use crate::claims::{ClaimResult, Context, Verdict};
use crate::sat::Deadline;

#[test]
fn a_verdict_does_not_come_from_the_documented_one() {
    let mut claim = *claims::select(&["michael/sec-4.4"]).unwrap()[0];
    claim.documented = Verdict::Holds;
    let record = claim.run(&Context { size: 1, seed: 0, deadline: Deadline::NEVER }).unwrap();
    assert_eq!(record.verdict, Some(Verdict::Refuted));
    assert!(record.differs());
}

#[test]
fn version_1_stays_readable() {
    let line = r#"{"kind":"claim","version":1,"shard":"1/2","id":"michael/x","statement":"S.",
        "verdict":"gap","documented":"gap","size":2,"seed":0,"range":"all","cases":3,
        "counterexample":{"description":"D","rows":["*|1"]},"more_counterexamples":[],
        "notes":[],"argument":"Nothing.","seconds":0.5}"#;
    let record: ClaimResult = serde_json::from_str(line).unwrap();
    assert_eq!(record.counterexample.unwrap().rows, ["*|1"]);
}
