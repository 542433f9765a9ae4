use std::fs;
use std::path::Path;

use phrasemark_corpus::Lexicon;
use phrasemark_io::{Input, Lines, Result};
use phrasemark_vectors::{Lookup, Vectors};

use super::*;

/// Rows of `word marks`, as a CoNLL-2012 document.
fn conll(name: &str, rows: &str) -> String {
    let rows: String = rows
        .lines()
        .map(|row| format!("d\t0\t0\t{}\n", row.replace(' ', "\t")))
        .collect();
    format!("#begin document ({name}); part 000\n{rows}#end document\nnull\n")
}

fn read(text: &str) -> Result<Coreference> {
    let mut documents = Vec::new();
    coreference::parse(Input::new("f", text.as_bytes())?, &mut documents)?;
    Coreference::new(Path::new("f"), documents)
}

fn chains(text: &str) -> Vec<Vec<(usize, usize)>> {
    read(text).unwrap().documents[0]
        .chains
        .values()
        .map(|mentions| mentions.iter().copied().collect())
        .collect()
}

fn pairs(text: &str) -> Result<Pairs> {
    Pairs::read(Lines::from_bytes("f", text)?)
}

#[test]
fn nested_repeated_and_unbalanced_mentions() {
    assert_eq!(
        chains(&conll("a", "v (1\nw (1\nx 1)\ny 1)\nz (2)\nq \nr (2) ")),
        [vec![(0, 3), (1, 2)], vec![(4, 4), (6, 6)]]
    );
    assert_eq!(chains(&conll("a", "x (4)|(4)")), [[(0, 0)]]);
    assert_eq!(chains(&conll("a", "x 1)\ny (2)\nz (3")), [[(1, 1)]]);
}

#[test]
fn conll_u_skips_ranges_and_decimals() {
    let row = |id, word, other| format!("{id}\t{word}\t_\t_\t_\t_\t_\t_\t_\t{other}\n");
    let rows = [
        row("1-2", "He's", "_"),
        row("1", "He", "A=b|Entity=(1(2)"),
        row("1.1", "x", "Entity=(3)"),
        row("2", "'s", "Entity=1)(e4-person-x)"),
    ];
    assert_eq!(
        chains(&format!("# newdoc id = a\n# text = #\n{}", rows.concat())),
        [[(0, 1)], [(0, 0)], [(1, 1)]]
    );
}

#[test]
fn broken_coreference_files_are_named() {
    for (text, message) in [
        (conll("a", "x *"), "f:2: `*` is not a list of mention marks"),
        (conll("a", "x"), "f:2:"),
        (
            conll("a", "x -").replace("#end document\nnull", ""),
            "f:1: this document has no `#end document`",
        ),
        ("x O".into(), "f:1: `x O` lacks the ten columns"),
        (String::new(), "holds no document"),
    ] {
        let error = read(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn an_ontonotes_folder_gives_its_gold_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("bc/00")).unwrap();
    let text = |word| {
        format!(
            "#begin document (bc/a); part 000\nbc/a  0  0  {word}  NN  (TOP*)  -  *  (1)\n#end document\n"
        )
    };
    for (name, word) in [
        ("a.v4_gold_conll", "-LRB-"),
        ("a.v4_auto_conll", "auto"),
        ("a.v4_gold_skel", "[WORD]"),
    ] {
        fs::write(folder.path().join("bc/00").join(name), text(word)).unwrap();
    }
    let documents = Coreference::read(folder.path()).unwrap().documents;
    assert!(documents.len() == 1 && documents[0].tokens == ["("]);
}

#[test]
fn chains_are_labelled_by_their_pronouns() {
    let rows =
        "Ann (1)\nsaid -\nShe (1)\n’s -\nthe (2\nlamp 2)\nand -\nits (2)\nhe (3)\nit (3)\nthey (4)";
    let found = read(&conll("a", rows)).unwrap().markables();
    let found: Vec<_> = found
        .into_iter()
        .map(|m| {
            (
                m.context.map(|words| words.join("*")).unwrap_or_default(),
                m.animate,
                m.form,
            )
        })
        .collect();
    let expected = [
        ("", true, Form::Word),
        ("said*'s", true, Form::Pronoun),
        ("'s*and", false, Form::Longer),
        ("and*he", false, Form::Pronoun),
    ];
    assert_eq!(
        found,
        expected.map(|(context, animate, form)| (context.to_owned(), animate, form))
    );
}

#[test]
fn every_representation_learns_contexts_and_none_sees_its_own_document() {
    let story = |n: usize| {
        conll(
            &n.to_string(),
            &"helped -\nhim (1)\nto -\nfixed -\nit (2)\nup -\n".repeat(3),
        )
    };
    let markables = read(&(0..6).map(story).collect::<String>())
        .unwrap()
        .markables();
    let words = Vectors::new(["helped", "to", "fixed", "up"], 2, vec![0.0; 8])
        .unwrap()
        .randomised(1);
    let pairs = Vectors::new(["helped*to", "fixed*up"], 2, vec![0.0; 4])
        .unwrap()
        .randomised(1);
    let words = Lookup::new(&words);
    let pairs = Lookup::new(&pairs);
    let classify = |markables: &[Markable], system| {
        classify_animacy(markables, system, 3, Path::new("f"), None)
    };
    for system in [
        Representation::of(&words),
        Representation::of(&pairs),
        Representation::OneHot,
    ] {
        assert!(markables.iter().all(|markable| system.covers(markable)));
        assert!(
            classify(&markables, system)
                .unwrap()
                .predictions
                .into_iter()
                .eq(markables.iter().map(|m| m.animate))
        );
    }
    // Here each document has words of its own, so only a leak could beat chance.
    let story = |n: usize| {
        conll(
            &n.to_string(),
            &format!("a{n} -\nhim (1)\nb{n} -\nc{n} -\nit (2)\nd{n} -\n").repeat(3),
        )
    };
    let markables = read(&(0..6).map(story).collect::<String>())
        .unwrap()
        .markables();
    let predictions = classify(&markables, Representation::OneHot)
        .unwrap()
        .predictions;
    assert_eq!(
        predictions
            .iter()
            .zip(&markables)
            .filter(|(prediction, m)| **prediction == m.animate)
            .count(),
        18
    );
    assert!(
        classify(&markables[..6], Representation::OneHot)
            .unwrap_err()
            .to_string()
            .contains("only 1 documents")
    );
}

#[test]
fn pairs_keep_their_quotes_and_name_their_faults() {
    let read = pairs("\u{feff}Quality\ta\tb\tc\td\r\n1\t1\t2\t\"Go, he said.\tHe said go.\r\n\r\n0\t3\t4\tNo.\"\tYes.")
        .unwrap()
        .pairs;
    assert_eq!(
        (
            read.len(),
            &*read[1].sentences[0],
            &*read[1].id,
            read[1].same
        ),
        (2, "No.\"", "3/4", false)
    );
    for (text, message) in [
        (
            "1\t1\t2\ta\tb\n0\t3\t4\ta\n",
            "f:2: has 4 columns where other rows have 5",
        ),
        ("1,a\n", "f:1: has no label and two sentences"),
        ("1\ta\tb\n2\ta\tb\n", "f:2: the label `2`"),
        ("label\tsentence1\tsentence2\n", "holds no pairs"),
    ] {
        let error = pairs(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_phrase_counts_once_in_a_sum_or_falls_back_to_its_words() {
    let saved =
        "phrasemark-lexicon 1 2\nturn off 1 1 1 1 1 discontinuous\nit all 9 0 0 0 0 continuous";
    let lexicon = Lexicon::read(Lines::from_bytes("f", saved).unwrap()).unwrap();
    let vectors = Vectors::new(
        ["turn", "off", "it", "all", "turn_off"],
        1,
        vec![1.0, 10.0, 100.0, 1000.0, 0.5],
    )
    .unwrap();
    let sum = |lexicon| {
        sentence_sums::sentence_vector("Turn it all off.", &Lookup::new(&vectors), lexicon)
    };
    assert_eq!(
        (sum(None), sum(Some(&lexicon))),
        (vec![1111.0], vec![1100.5])
    );
}

#[test]
fn paraphrases_are_learnt_and_vectors_that_cover_nothing_are_refused() {
    let train = pairs(&"1\ta\ta\n0\ta\tb\n".repeat(10)).unwrap();
    let test = pairs("0\ta\tb\n1\ta\ta").unwrap();
    let classify = |words: [&str; 2]| {
        classify_paraphrases(
            [&train, &test],
            &Lookup::new(&Vectors::new(words, 1, vec![1.0, 2.0])?),
            None,
            None,
        )
    };
    assert_eq!(classify(["a", "b"]).unwrap().predictions, [false, true]);
    assert!(
        classify(["x", "y"])
            .unwrap_err()
            .to_string()
            .contains("none of its words has a vector")
    );
}
