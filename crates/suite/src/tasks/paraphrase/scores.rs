//! Scores a classifier's predictions on the test pairs.

use phrasemark_classify::Pairs;
use phrasemark_report::internal::{Counts, Recorder, metric};
use phrasemark_report::{Key, Run};

use crate::tasks::record::percent;

/// Records accuracy, with each pair as a document, and the F1 of the positive class.
pub(super) fn record_scores(
    key: &Key,
    run: Run,
    test: &Pairs,
    predictions: &[bool],
    recorder: &mut Recorder,
) {
    let mut counts = Vec::new();
    let mut true_positives = 0;
    let mut errors = 0;
    for (pair, &predicted) in test.pairs.iter().zip(predictions) {
        let is_correct = pair.same == predicted;
        counts.push(Counts::of_answers(1, is_correct.into()));
        if !is_correct {
            errors += 1;
        } else if predicted {
            true_positives += 1;
        }
    }
    recorder.push_counts(key.clone(), run, &counts);
    let f1 = percent(2 * true_positives, 2 * true_positives + errors);
    recorder.push(key.with_metric(metric::F1), run, f1);
}
