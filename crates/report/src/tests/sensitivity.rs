//! A setting is named as a reversal's cause only if it undoes that reversal.

use super::{ner, record, recorder, report_texts};
use crate::internal::{ConditionInfo, Method, RunKind, SystemInfo};

/// The report of a run in which word2vec scores about 50 and two variants of SPhrase about 44,
/// until a setting moves their scores to about `varied`.
fn report(varied: [u64; 2]) -> String {
    let condition = |name: &str, like: Option<&str>, tokens| ConditionInfo {
        name: name.into(),
        title: format!("the {name}"),
        like: like.map(Into::into),
        tokens: Some(tokens),
    };
    let conditions = vec![
        condition("whole", None, 4_000),
        condition("part", None, 1_000),
        condition("setting", Some("part"), 1_000),
    ];
    let mut recorder = recorder(RunKind::Sensitivity, &[]);
    recorder.describe_conditions(conditions, Vec::new());
    for (condition, [r, nu]) in [("whole", [44, 44]), ("part", [44, 44]), ("setting", varied)] {
        for (method, score) in [
            (Method::Word2vec, 50),
            (Method::SphraseR, r),
            (Method::SphraseNu, nu),
        ] {
            let name = format!("{}@{condition}", method.name());
            record(&mut recorder, ner("news", &name), score);
            recorder.describe_system(SystemInfo {
                name,
                condition: Some(condition.into()),
                ..SystemInfo::of(method)
            });
        }
    }
    report_texts(&recorder.finish().unwrap())["README.md"].clone()
}

#[test]
fn causes_follow_the_scores() {
    for (varied, undone) in [([51, 51], 2), ([51, 44], 1), ([47, 44], 0)] {
        let report = report(varied);
        let count = |words: &str| report.matches(words).count();
        assert_eq!(count("Reversed on the whole: "), 2, "{report}");
        assert_eq!(count(" On the part (-"), undone, "{report}");
        assert_eq!(count("goes away with: the setting (+"), undone, "{report}");
        assert_eq!(count("its cause was not found"), 2 - undone, "{report}");
        assert_eq!(
            report.contains("None of the 2 reversed claims stays reversed with: the setting."),
            undone == 2,
            "{report}"
        );
    }
}
