//! The claims of Michael, *Partial observability and learnability*.
//!
//! Each check takes the construction that it examines as an argument, so that its test can pass a
//! broken one and see the verdict change.

mod abstraction;
mod conjunction;
mod degrees;
mod exactness;
mod examples;
mod formulas;
mod hardness;
mod monotone;
mod samples;
mod sensors;
mod small;
mod tails;
mod teacher;

use super::{Claim, Verdict};
use crate::learn::{bounds, relevant};
use crate::reduce::{Parity, ReadOnce, Unate};
use crate::sensor::{Probability, Sensor};

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "michael/sec-2.1",
        statement: "The three observations of §2.1 mask the two examples as listed.",
        documented: Verdict::Holds,
        argument: "Nothing.",
        max_size: 1,
        check: |_| examples::masking(examples::MASKS),
    },
    Claim {
        id: "michael/thm-2.1",
        statement: "Two functions that are neither equal nor complementary can look alike and differ by ε in accuracy.",
        documented: Verdict::Holds,
        argument: "Other widths and values of ε. The formulas are compared as functions.",
        max_size: 3,
        check: |run| degrees::indistinguishable(run, |first, second| first ^ second),
    },
    Claim {
        id: "michael/table-1",
        statement: "Table 1's mask is at least 0.44-concealing.",
        documented: Verdict::Holds,
        argument: "Nothing.",
        max_size: 1,
        check: |_| examples::table_1(examples::PREDICTOR),
    },
    Claim {
        id: "michael/thm-2.2/bound",
        statement: "The conflict rate is at least η times the error rate.",
        documented: Verdict::Holds,
        argument: "All other masks, classes and distributions.",
        max_size: 3,
        check: |run| degrees::bound(run, degrees::eta),
    },
    Claim {
        id: "michael/thm-2.2/tight",
        statement: "Some function and distribution attain that bound.",
        documented: Verdict::Holds,
        argument: "All other masks and classes. As printed, any distribution without errors satisfies it; the run asks for one with errors.",
        max_size: 3,
        check: |run| degrees::tight(run, degrees::eta),
    },
    Claim {
        id: "michael/thm-2.3",
        statement: "A sample underestimates the conflict rate by over γ with probability at most exp(−2mγ²).",
        documented: Verdict::Gap,
        argument: "Larger samples, by Hoeffding's one-sided bound. The proof quotes the two-sided one without its factor 2.",
        max_size: 3,
        check: |run| tails::estimate(run, bounds::hoeffding_failure),
    },
    Claim {
        id: "michael/sec-3.1",
        statement: "The error rate among the predictions made is ε/(1 − ω).",
        documented: Verdict::Holds,
        argument: "All other settings, by the definition of conditional probability. It needs ω < 1.",
        max_size: 3,
        check: |run| {
            degrees::completeness(run, |rates| {
                &rates.error / (small::ratio(1, 1) - &rates.abstention)
            })
        },
    },
    Claim {
        id: "michael/sec-3.2/type-1",
        statement: "Hiding only the target, with probability p, is p-concealing.",
        documented: Verdict::Holds,
        argument: "Other widths and values of p. The class must not be empty.",
        max_size: 3,
        check: |run| {
            sensors::type_1(run, |target| Sensor::Independent {
                attributes: Probability::ZERO,
                target,
            })
        },
    },
    Claim {
        id: "michael/sec-3.2/type-3",
        statement: "Hiding each cell independently is p_t-concealing for every class.",
        documented: Verdict::Refuted,
        argument: "The corrected claim at other widths and probabilities. The counterexample needs no argument.",
        max_size: 2,
        check: |run| sensors::type_3(run, &["0", "1/3", "1"]),
    },
    Claim {
        id: "michael/sec-4",
        statement: "Default values do not change Valiant's elimination.",
        documented: Verdict::Holds,
        argument: "Larger samples.",
        max_size: 3,
        check: |run| monotone::elimination(run, [true, false]),
    },
    Claim {
        id: "michael/thm-4.1",
        statement: "A compressor is a consistent learner.",
        documented: Verdict::Gap,
        argument: "The theorem itself: take the union bound over all short formulas, and double the sample while the hypothesis is long. Only Occam's bound for a finite class is computed.",
        max_size: 3,
        check: |run| tails::occam(run, bounds::Guarantee::sample_size),
    },
    Claim {
        id: "michael/thm-4.2",
        statement: "Reductions preserve learnability.",
        documented: Verdict::Holds,
        argument: "Other reductions and distributions, and the running time.",
        max_size: 2,
        check: |run| abstraction::union_bound(run, 2),
    },
    Claim {
        id: "michael/thm-4.3",
        statement: "Filling in reduces a monotone task to complete rows.",
        documented: Verdict::Holds,
        argument: "Other widths. The excluded tautology must mean any formula that is equivalent to 1.",
        max_size: 2,
        check: |run| monotone::self_reduction(run, monotone::paper_fill),
    },
    Claim {
        id: "michael/cor-4.4",
        statement: "A PAC learnable monotone class is consistently learnable.",
        documented: Verdict::Holds,
        argument: "Larger samples, and the running time. The learner must return 1 if it sees no negative row.",
        max_size: 3,
        check: |run| monotone::lifted(run, true),
    },
    Claim {
        id: "michael/cor-4.5",
        statement: "Monotone conjunctions, disjunctions, k-CNF, k-DNF and thresholds are properly learnable.",
        documented: Verdict::Holds,
        argument: "Larger samples, and the running time.",
        max_size: 3,
        check: |run| monotone::classes(run, small::learned),
    },
    Claim {
        id: "michael/table-2",
        statement: "Table 2 lists the bases of one formula.",
        documented: Verdict::Holds,
        argument: "Nothing, under three readings: row 5 negates x′2, operands may be reordered, and a part may have two names.",
        max_size: 1,
        check: |_| examples::table_2(examples::FIFTH_BASIS),
    },
    Claim {
        id: "michael/sec-4.4",
        statement: "Read-once classes are shallow for their monotone classes, and read-once DNF for disjunctions.",
        documented: Verdict::Refuted,
        argument: "Nothing.",
        max_size: 1,
        check: |_| abstraction::shallow(false),
    },
    Claim {
        id: "michael/thm-4.6",
        statement: "A moderately shallow task reduces to its abstraction.",
        documented: Verdict::Holds,
        argument: "More and wider parts. A hypothesis may combine only parts that share no attribute.",
        max_size: 1,
        check: |run| abstraction::locality(run, 2),
    },
    Claim {
        id: "michael/cor-4.7",
        statement: "A task that is shallow for a PAC learnable monotone one is consistently learnable.",
        documented: Verdict::Holds,
        argument: "Other substitutions, and the running time. The PAC learner must keep to parts that share no attribute.",
        max_size: 2,
        check: |run| abstraction::composed(run, true),
    },
    Claim {
        id: "michael/cor-4.8/conjunction",
        statement: "Conjunctions and disjunctions of literals are properly learnable.",
        documented: Verdict::Gap,
        argument: "The repaired learner on larger samples, and its polynomial time.",
        max_size: 3,
        check: |run| conjunction::check(run, small::learned),
    },
    Claim {
        id: "michael/cor-4.8/threshold",
        statement: "Linear thresholds over literals are properly learnable.",
        documented: Verdict::Refuted,
        argument: "That the reduction is exact at every size, and that RP ≠ NP. Nothing is said of improper learning.",
        max_size: 3,
        check: |run| hardness::refutation(run, &[&Unate::Threshold, &Unate::DecisionList]),
    },
    Claim {
        id: "michael/cor-4.8/read-once",
        statement: "Read-once k-DNF and k-CNF are properly learnable.",
        documented: Verdict::Refuted,
        argument: "That the reduction is exact at every size and each k ≥ 2, and that RP ≠ NP.",
        max_size: 3,
        check: |run| {
            let (dnf, cnf) = (ReadOnce::dnf, ReadOnce::cnf);
            hardness::refutation(run, &[&dnf(2)?, &cnf(2)?, &dnf(3)?, &cnf(3)?])
        },
    },
    Claim {
        id: "michael/abstract",
        statement: "Every PAC learnable class of read-once formulas stays learnable.",
        documented: Verdict::Refuted,
        argument: "That RP ≠ NP, and that these lists are properly PAC learnable. This refutes the proper reading; the improper one is open.",
        max_size: 3,
        check: |run| hardness::read_once_classes(run, &Unate::MonotoneDecisionList),
    },
    Claim {
        id: "michael/thm-5.1",
        statement: "If finding a hypothesis that fits is NP-hard, so is learning.",
        documented: Verdict::Gap,
        argument: "The theorem itself, with the added premise that every concept has polynomial size.",
        max_size: 3,
        check: |run| hardness::wrapper(run, small::learned),
    },
    Claim {
        id: "michael/thm-5.2",
        statement: "Parities are not properly learnable unless RP = NP.",
        documented: Verdict::Gap,
        argument: "That the reduction is exact at every size. The repaired mask draws a row and pairs it with its example.",
        max_size: 3,
        check: |run| hardness::theorem(run, &Parity),
    },
    Claim {
        id: "michael/thm-5.3",
        statement: "Monotone-term 1-decision lists are not properly learnable unless RP = NP.",
        documented: Verdict::Gap,
        argument: "That the reduction is exact at every size. The repaired mask draws a row and pairs it with its example.",
        max_size: 3,
        check: |run| hardness::theorem(run, &Unate::MonotoneDecisionList),
    },
    Claim {
        id: "michael/thm-6.1",
        statement: "k-term DNF is properly learnable when irrelevant attributes are hidden.",
        documented: Verdict::Gap,
        argument: "The repairs at larger sizes, for a fixed k. With k as part of the input the theorem is not settled.",
        max_size: 3,
        check: |run| teacher::check(run, relevant::proper, relevant::improper_sample_size),
    },
    Claim {
        id: "michael/table-3",
        statement: "Other models of missing information are sensor classes.",
        documented: Verdict::Holds,
        argument: "That these classes describe the cited models. Row [6] leaves out the independence that §3.5 states.",
        max_size: 2,
        check: |run| sensors::table_3(run, &sensors::MODELS),
    },
];
