//! Which of the ideas beyond the papers help.

use super::{listing, with_difference};
use crate::sections::selection::distinct;
use crate::verdict::{Finding, Verdict};

pub(super) fn paragraphs(verdicts: &[Verdict]) -> Vec<String> {
    let with = |finding: Finding| {
        verdicts
            .iter()
            .filter(move |verdict| verdict.finding() == finding)
    };
    let harmed =
        distinct(with(Finding::Reversed).filter_map(|verdict| verdict.claim.family.clone()));
    let losses = harmed.into_iter().map(|test| {
        let on_test =
            with(Finding::Reversed).filter(|verdict| verdict.claim.family.as_ref() == Some(&test));
        let systems: Vec<&str> = on_test.map(Verdict::system).collect();
        format!("{} at {test}", systems.join(", "))
    });
    vec![
        format!(
            "Each idea is held against a rival that differs from it in one thing. Of {} such comparisons, {} show a \
             clear gain and {} a clear loss. A useful gain is ruled out in {}, and {} are open.",
            verdicts.len(),
            with(Finding::Holds).count(),
            with(Finding::Reversed).count(),
            with(Finding::RuledOut).count(),
            with(Finding::Open).count(),
        ),
        listing("The gains", with(Finding::Holds).map(with_difference)),
        listing("The losses", losses),
    ]
}
