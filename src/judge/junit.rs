//! A report as JUnit XML, with a test case for each group of cases.

use std::io;
use std::io::Write;

use itertools::Itertools;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Case, Report};
use crate::words::printable;

impl<C: Case> Report<C> {
    /// Writes the report as JUnit XML.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_junit(&self, out: &mut dyn Write) -> io::Result<()> {
        let name = format!("{} for {}", C::SUBJECT, self.class);
        let mut suite = TestSuite::new(&name);
        suite.add_property(("seed", &*self.seed.to_string()));
        suite.add_property(("shard", &*self.shard.to_string()));
        for group in &self.groups {
            let mut status = TestCaseStatus::success();
            if group.failed > 0 {
                // A group with no failure of its own shrank to that of another.
                let own = self.failures.iter().filter(|failure| failure.group == group.name);
                let own = own.collect_vec();
                let shown = if own.is_empty() { self.failures.iter().collect() } else { own };
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_type(shown.iter().map(|failure| failure.fault.kind).unique().join(", "));
                status.set_message(format!(
                    "{} of {} failed",
                    group.failed,
                    group.failed + group.passed
                ));
                status.set_description(shown.iter().join("\n"));
            } else if group.passed == 0 {
                status = TestCaseStatus::skipped();
                status.set_message(format!(
                    "{} undecided, {} left out",
                    group.undecided, group.skipped
                ));
            }
            let mut case = TestCase::new(&*printable(&group.name), status);
            case.set_classname(&name).set_assertions(group.passed + group.failed);
            suite.add_test_case(case);
        }
        let mut report = quick_junit::Report::new("autodidact judge");
        report.add_test_suite(suite).serialize(out).map_err(io::Error::other)
    }
}
