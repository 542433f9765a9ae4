//! Which of the ideas beyond the papers help.

use super::listing;
use crate::verdict::{Finding, Verdict, families};

pub(super) fn paragraphs(verdicts: &[Verdict]) -> Vec<String> {
    let count = |finding: Finding| {
        verdicts
            .iter()
            .filter(|verdict| verdict.finding() == finding)
            .count()
    };
    let mut paragraphs = vec![format!(
        "Each idea is held against the same system without that idea. Of {} such comparisons, {} show a clear gain \
         and {} a clear loss. A useful gain is ruled out in {}, and {} are open.",
        verdicts.len(),
        count(Finding::Holds),
        count(Finding::Reversed),
        count(Finding::RuledOut),
        count(Finding::Open),
    )];
    paragraphs.extend(families(verdicts).filter_map(on_one_test));
    paragraphs
}

/// The clear gains and losses among the verdicts on one test.
fn on_one_test(verdicts: &[Verdict]) -> Option<String> {
    let test = verdicts.first()?.claim.family.as_ref()?;
    let named_test = format!(" at {test}");
    let clear = verdicts.iter().filter_map(|verdict| {
        let text = &verdict.claim.text;
        let outcome = match verdict.finding() {
            Finding::Holds => text.strip_suffix(&named_test).unwrap_or(text).to_owned(),
            Finding::Reversed => {
                format!("{} loses to {}", verdict.system(), verdict.contrast.rival)
            }
            Finding::RuledOut | Finding::Open => return None,
        };
        Some(format!("{outcome} ({:+.2})", verdict.estimate.difference))
    });
    Some(listing(&format!("At {test}"), clear))
}
