//! Benchmarks of `query`.

use autodidact::logic::{Class, Family, Formula, Var, seeded};
use autodidact::query::measure::{Effort, Measures};
use autodidact::query::teacher::{Adversary, FormulaTeacher};
use autodidact::query::{ConceptClass, Dialogue, learn};
use autodidact::sat::Deadline;
use rand::seq::index;

pub fn benches(criterion: &mut criterion::Criterion) {
    let mem_equ = "mem,equ".parse().unwrap();
    criterion.bench_function("query/learner1/conjunctions-10", |bencher| {
        let class =
            ConceptClass::named(Class::of(Family::Conjunction), 10, Deadline::NEVER).unwrap();
        bencher.iter(|| {
            let mut adversary = Adversary::new(&class);
            learn::learner1(&class, &mut Dialogue::new(&mut adversary, mem_equ, Deadline::NEVER))
                .unwrap()
        });
    });
    criterion.bench_function("query/measures/monotone-4", |bencher| {
        let class =
            ConceptClass::named(Class::monotone(Family::Function), 4, Deadline::NEVER).unwrap();
        bencher.iter(|| {
            Measures::of(&class, "mem".parse().unwrap(), false, Effort::default()).unwrap().optimal
        });
    });
    criterion.bench_function("query/horn/200-variables", |bencher| {
        let mut rng = seeded(0, 0);
        let clause = |_| {
            let attributes = index::sample(&mut rng, 200, 4).into_iter().enumerate();
            attributes.map(|(place, index)| Var::from_index(index).lit(place == 0))
        };
        let mut teacher = FormulaTeacher::new(Formula::cnf((0..100).map(clause)), 200).unwrap();
        bencher.iter(|| {
            learn::horn(&mut Dialogue::new(&mut teacher, mem_equ, Deadline::NEVER)).unwrap()
        });
    });
}
