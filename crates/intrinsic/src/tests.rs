use phrasemark_io::Lines;
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;

use super::*;

fn lines(text: &str) -> Lines<'_> {
    Lines::from_bytes("f", text).unwrap()
}

/// Answers with the three axes `a`, `b` and `c`, and then `more`.
fn answer(more: &[(&str, [f32; 3])], questions: &str, rules: AnalogyRules) -> Vec<Option<bool>> {
    let rows = [&[("a", [1., 0., 0.]), ("b", [0., 1., 0.]), ("c", [0., 0., 1.])], more].concat();
    let vectors = Vectors::new(rows.iter().map(|row| row.0), 3, rows.iter().flat_map(|row| row.1).collect()).unwrap();
    Analogies::read(lines(questions)).unwrap().answer(&vectors, &rules, Level::best())
}

#[test]
fn case_is_folded_unless_asked_not_to_be() {
    let more = [("D", [-1., 1., 1.]), ("straße", [1., 1., 0.])];
    assert_eq!(answer(&more, "A B C d\na b c STRASSE", Default::default()), [Some(true), None]);
    assert_eq!(answer(&more, "A B C d", AnalogyRules { exact_case: true, ..Default::default() }), [None]);
}

#[test]
fn a_question_word_in_another_case_is_no_answer() {
    assert_eq!(answer(&[("B", [-1., 1., 1.]), ("d", [-1., 0., 0.])], "a b c d", Default::default()), [Some(true)]);
}

#[test]
fn the_cap_limits_questions_and_answers() {
    let more = [("d", [-1., 1., 0.]), ("e", [-1., 1., 1.])];
    assert_eq!(answer(&more, "a b c d\na b c e", AnalogyRules { cap: 4, ..Default::default() }), [Some(true), None]);
    assert_eq!(answer(&more, "a b c d\na b c e", Default::default()), [Some(false), Some(true)]);
}

#[test]
fn a_malformed_question_is_named() {
    assert!(Analogies::read(lines(": x\n\na b c\n")).unwrap_err().to_string().starts_with("f:3: `a b c` is neither"));
    assert!(Analogies::read(lines(": x\n")).is_err());
}
