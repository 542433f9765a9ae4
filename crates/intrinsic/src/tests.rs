use phrasemark_io::Lines;
use phrasemark_simd::Level;
use phrasemark_vectors::Vectors;

use super::*;

fn lines(text: &str) -> Lines<'_> {
    Lines::from_bytes("f", text).unwrap()
}

/// Answers with the three axes `a`, `b` and `c`, and then `more`.
fn answer(more: &[(&str, [f32; 3])], questions: &str, rules: AnalogyRules) -> Vec<Option<bool>> {
    let rows = [
        &[
            ("a", [1., 0., 0.]),
            ("b", [0., 1., 0.]),
            ("c", [0., 0., 1.]),
        ],
        more,
    ]
    .concat();
    let vectors = Vectors::new(
        rows.iter().map(|row| row.0),
        3,
        rows.iter().flat_map(|row| row.1).collect(),
    )
    .unwrap();
    Analogies::read(lines(questions))
        .unwrap()
        .answer(&vectors, &rules, Level::best())
}

#[test]
fn case_is_folded_unless_asked_not_to_be() {
    let more = [("D", [-1., 1., 1.]), ("straße", [1., 1., 0.])];
    assert_eq!(
        answer(&more, "A B C d\na b c STRASSE", Default::default()),
        [Some(true), None]
    );
    assert_eq!(
        answer(
            &more,
            "A B C d",
            AnalogyRules {
                exact_case: true,
                ..Default::default()
            }
        ),
        [None]
    );
}

#[test]
fn a_question_word_in_another_case_is_no_answer() {
    assert_eq!(
        answer(
            &[("B", [-1., 1., 1.]), ("d", [-1., 0., 0.])],
            "a b c d",
            Default::default()
        ),
        [Some(true)]
    );
}

#[test]
fn the_cap_limits_questions_and_answers() {
    let more = [("d", [-1., 1., 0.]), ("e", [-1., 1., 1.])];
    assert_eq!(
        answer(
            &more,
            "a b c d\na b c e",
            AnalogyRules {
                cap: 4,
                ..Default::default()
            }
        ),
        [Some(true), None]
    );
    assert_eq!(
        answer(&more, "a b c d\na b c e", Default::default()),
        [Some(false), Some(true)]
    );
}

#[test]
fn a_malformed_question_is_named() {
    assert!(
        Analogies::read(lines(": x\n\na b c\n"))
            .unwrap_err()
            .to_string()
            .starts_with("f:3: `a b c` is neither")
    );
    assert!(Analogies::read(lines(": x\n")).is_err());
}

#[test]
fn spearman_agrees_with_scipy_and_skips_unknown_words() {
    let vectors = Vectors::new(
        ["a", "b", "c", "d"],
        2,
        vec![1., 0., 1., 1., -1., 3., -3., 1.],
    )
    .unwrap();
    let lookup = phrasemark_vectors::Lookup::new(&vectors);
    for text in [
        "# note\nA b 9\na c 2\na d 2\nb c 7.5\nc d 4\na zz 1\n",
        "w1;w2;score\r\nA;b;9\na;c;2\n;;\na;d;2\nb;c;7,5\nc;d;4\na;zz;1",
    ] {
        // scipy.stats.spearmanr([5, 2, 1, 3, 4], [9, 2, 2, 7.5, 4])
        let (rho, covered) = RatedPairs::read(lines(text)).unwrap().correlate(&lookup);
        assert!(
            covered == 5 && (rho.unwrap() - 0.872081599).abs() < 1e-6,
            "{rho:?}"
        );
    }
    assert_eq!(
        RatedPairs::read(lines("a zz 1"))
            .unwrap()
            .correlate(&lookup),
        (None, 0)
    );
    assert!(
        RatedPairs::read(lines("a b n/a\na b 1"))
            .unwrap_err()
            .to_string()
            .starts_with("f:1:")
    );
    assert!(
        RatedPairs::read(lines("a b 1\na b x"))
            .unwrap_err()
            .to_string()
            .starts_with("f:2:")
    );
}

#[test]
fn phrase_similarity_rewards_close_neighbours_and_skips_what_it_cannot_judge() {
    let vectors = Vectors::new(
        ["a", "b", "c", "d"],
        2,
        vec![1., 0., 1., 0.1, 0., 1., 0., -1.],
    )
    .unwrap();
    let phrases: Phrases = ["a b", "a b", "c d", "a a", "a zz", "a"]
        .iter()
        .map(|text| text.split(' ').map(String::from).collect::<Vec<_>>())
        .collect();
    let scores = phrases.score(&phrasemark_vectors::Lookup::new(&vectors), 100, 1);
    let shares: Vec<_> = scores
        .iter()
        .map(|score| (score.mentions, (100 * score.wins).checked_div(score.trials)))
        .collect();
    assert_eq!(shares, [(1, None), (2, Some(100)), (1, None), (1, Some(0))]);
}
