use std::fs;

use phrasemark_io::{Input, Lines};

use super::phrase::DistanceCounts;
use super::*;
use crate::tests::encoded;
use crate::tokenise;

const TOUCHING: DistanceCounts = [9, 0, 0, 0, 0];
const APART: DistanceCounts = [1, 1, 1, 1, 1];

fn lexicon(phrases: &[(&str, &str, DistanceCounts)]) -> Lexicon {
    let mut usages = BTreeMap::new();
    for (first, second, counts) in phrases {
        usages.insert(Phrase::new(first, second), Usage::by_paper(*counts));
    }
    Lexicon::new(usages)
}

fn rewritten(lexicon: &Lexicon, text: &str) -> String {
    let tokens = tokenise(text);
    lexicon
        .find(&tokens)
        .iter()
        .map(|item| item.text(|at| &tokens[at]))
        .collect::<Vec<_>>()
        .join(" ")
}

fn listed(text: &str) -> Collection {
    let mut collection = Collection::default();
    collection
        .add_file(Input::new("list", text.as_bytes()).unwrap())
        .unwrap();
    collection
}

fn names(collection: &Collection) -> Vec<String> {
    collection
        .phrases()
        .into_iter()
        .map(|Phrase { first, second }| format!("{first}_{second}"))
        .collect()
}

#[test]
fn the_papers_counts_give_the_papers_kinds() {
    let pick_off = [1121, 632, 337, 348, 4052];
    let cornell_university = [14831, 16, 177, 331, 3471];
    assert!(!is_continuous(pick_off) && is_continuous(cornell_university));
    assert!(!is_continuous([10, 1, 1, 1, 1]) && is_continuous([11, 1, 1, 1, 1]));
}

#[test]
fn sentences_are_rewritten_as_the_paper_says() {
    let lexicon = lexicon(&[
        ("a", "b", APART),
        ("b", "d", APART),
        ("cold", "cuts", TOUCHING),
        ("cuts", "short", TOUCHING),
    ]);
    for (text, expected) in [
        ("x A y B z", "x A_B y A_B z"),
        ("a b", "a_b a_b"),
        ("a w x y z b", "a_b w x y z a_b"),
        ("a v w x y z b", "a v w x y z b"),
        ("a . b", "a . b"),
        (
            "cold cuts and cold meat cuts",
            "cold_cuts and cold meat cuts",
        ),
        ("a x b d", "a x b_d b_d"),
        ("cold cuts short", "cold_cuts short"),
        ("a cold cuts b", "a_b cold_cuts a_b"),
        ("cold_cuts", "cold _ cuts"),
    ] {
        assert_eq!(rewritten(&lexicon, text), expected);
    }
}

#[test]
fn a_corpus_is_counted_rewritten_and_its_lexicon_saved() {
    let corpus = encoded(
        "Turn off and turn it off .\nturn . off cold cuts\nturn\noff",
        Default::default(),
    )
    .unwrap();
    let learnt = Lexicon::learn(&listed("turn off\ncold cuts\nnever seen"), &corpus).unwrap();
    assert_eq!(
        learnt.phrases,
        lexicon(&[
            ("cold", "cuts", [1, 0, 0, 0, 0]),
            ("turn", "off", [1, 1, 0, 0, 1])
        ])
        .phrases
    );
    let rewritten = learnt.rewrite_temporary(&corpus, &|_, _| Ok(())).unwrap();
    assert!(
        rewritten.is_rewritten()
            && rewritten.tokens() == 13
            && rewritten.words().contains(&"cold_cuts".into())
    );

    let folder = tempfile::tempdir().unwrap();
    let path = Lexicon::path_beside(&folder.path().join("v.bin"));
    let mut file = AtomicFile::create(&path).unwrap();
    learnt.write(&mut file).unwrap();
    file.commit().unwrap();
    assert!(path.ends_with("v.bin.phrases") && Lexicon::is_at(&path));
    assert_eq!(
        Lexicon::read(Lines::open(&path).unwrap()).unwrap().phrases,
        learnt.phrases
    );
    let text = fs::read_to_string(&path).unwrap();
    for damaged in [
        &text[..text.len() - 4],
        text.split("turn").next().unwrap(),
        &text.replace("\t1\t2\n", "\t3\t2\n"),
    ] {
        assert!(
            Lexicon::read(Lines::from_bytes("f", damaged).unwrap()).is_err(),
            "{damaged}"
        );
    }
}

#[test]
fn lists_and_wiktionary_dumps_give_their_two_word_entries() {
    let list = "\"Caf\\u00e9 noir\"\r\nturn_off\nhot dog\t12\nred\tfox\n\none\nthree word entry\ncat's cradle\ntake (something) apart";
    assert_eq!(
        names(&listed(list)),
        ["café_noir", "hot_dog", "red_fox", "take_apart", "turn_off"]
    );
    let page = |title, namespace, language| {
        format!(
            "<page><title>{title}</title><ns>{namespace}</ns><text>=={language}==</text></page>"
        )
    };
    let dump = format!(
        "<mediawiki>{}{}{}</mediawiki>",
        page("give up", 0, "English"),
        page("chez moi", 0, "French"),
        page("a b", 1, "English")
    );
    assert_eq!(names(&listed(&dump)), ["give_up"]);
}

#[test]
fn wordnet_inflects_verbs_at_the_front_and_nouns_at_the_back() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        (
            "index.verb",
            "  1 some licence_text\nturn_off v\nhop_on v\ntake v\n",
        ),
        ("verb.exc", "hopped hop\nhopping hop\ntook take\n"),
        ("index.noun", "side_effect n\nfield_mouse n\na_b_c n\n"),
        ("noun.exc", "mice mouse\n"),
        ("index.adj", "ad_hoc a\n"),
        ("list", "take over"),
    ];
    for (name, text) in files
        .into_iter()
        .chain(["index.adv", "adj.exc", "adv.exc"].map(|name| (name, "")))
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let names =
        names(&Collection::read(&[folder.path().join("list"), folder.path().into()]).unwrap());
    for name in
        "turn_off turned_off turning_off turns_off hopped_on took_over taking_over side_effects field_mice ad_hoc"
            .split(' ')
    {
        assert!(names.iter().any(|found| found == name), "{name}");
    }
    assert!(!names.iter().any(|name| {
        ["hoped_on", "licence_text", "sided_effect", "ad_hocs"].contains(&name.as_str())
    }));
}

fn is_continuous(counts: DistanceCounts) -> bool {
    Kind::by_paper(counts) == Kind::Continuous
}

#[test]
fn the_filter_drops_chance_pairs_and_tells_which_take_a_gap() {
    for (counts, chance, kind) in [
        ([400, 9000, 15_000, 16_000, 15_000], 12_000.0, None),
        ([900, 4, 9, 11, 12], 1.0, Some(Kind::Continuous)),
        ([300, 120, 60, 20, 10], 8.0, Some(Kind::Discontinuous)),
        ([3, 120, 60, 20, 10], 8.0, Some(Kind::Gapped)),
        ([20, 25, 30, 28, 26], 1.0, None),
    ] {
        assert_eq!(Kind::by_chance(counts, chance), kind, "{counts:?}");
    }
}
