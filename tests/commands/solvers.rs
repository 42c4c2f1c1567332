//! `verify --solver-cmd`.

use crate::folder;

#[test]
fn an_outside_solver_is_believed_as_far_as_its_evidence_goes() {
    let folder = folder();
    let unsat = "echo s UNSATISFIABLE";
    for (file, script, proof, code, verdict, certified) in [
        (
            "sat",
            "echo c hi; echo s SATISFIABLE; echo v 1; echo v 2 0; exit 10".to_owned(),
            "",
            0,
            "agree",
            true,
        ),
        ("sat", "echo s SATISFIABLE; echo v 1 2 3 0".to_owned(), "", 1, "disagree", false),
        ("unsat", "echo s SATISFIABLE".to_owned(), "", 3, "undecided", false),
        ("unsat", unsat.to_owned(), "", 0, "agree", false),
        (
            "unsat",
            format!("{unsat}; echo 5 1 0 1 2 0 6 0 5 3 4 0 > $2"),
            "{lrat}",
            0,
            "agree",
            true,
        ),
        ("unsat", format!("{unsat}; echo 5 0 0 > $2"), "{lrat}", 1, "disagree", false),
        ("unsat", unsat.to_owned(), "{lrat}", 1, "disagree", false),
        ("sat", "echo s UNKNOWN".to_owned(), "", 3, "undecided", false),
        ("sat", "kill -SEGV $$".to_owned(), "", 2, "error", false),
        ("unsat", format!("{unsat}; kill -SEGV $$"), "", 2, "error", false),
        ("sat", "echo c UNKNOWN".to_owned(), "", 3, "undecided", false),
        ("sat", "echo s INDETERMINATE".to_owned(), "", 3, "undecided", false),
        ("sat", "echo std::bad_alloc >&2; kill -ABRT $$".to_owned(), "", 3, "undecided", false),
        (
            "sat",
            "echo SATISFIABLE; [ -z $2 ] || printf 'SAT\\n1 2 -3 0\\n' > $2; exit 10".to_owned(),
            "",
            0,
            "agree",
            true,
        ),
    ] {
        folder.write("solver.sh", &script);
        let record = folder
            .run(&format!("verify {file}.cnf --json --solver-cmd 'sh solver.sh {{cnf}} {proof}'"))
            .exits(code)
            .record();
        assert_eq!(
            (&record["verdict"], &record["certified"]),
            (&verdict.into(), &certified.into()),
            "{script}"
        );
    }
    folder
        .run("verify sat.cnf --solver-cmd no-such-solver")
        .refuses("no-such-solver did not start");
}
