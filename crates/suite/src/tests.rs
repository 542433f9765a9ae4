//! Every reader, on input that is made up at random. This crate is the one that can reach them all.

use std::io::Write;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use phrasemark_classify::{Coreference, Pairs};
use phrasemark_corpus::{
    Collection, EncodedCorpus, Format, Lexicon, PhraseList, ReadOptions, Source, locate,
};
use phrasemark_intrinsic::{Analogies, RatedPairs};
use phrasemark_io::{AtomicFile, Lines, Result};
use phrasemark_ner::{Dataset, Evaluation, Mode, ScoreOptions, Tagger};
use phrasemark_report::{Ranges, Results};
use phrasemark_vectors::{Lookup, Vectors};
use proptest::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Assets, Profile};

/// What means something to one parser or another.
const MARKS: &str = "[[ ]] {{ }} | < > </ &# ; = ( ) \" ' \n \r \t \0 \u{feff} é \u{301} - _ # . , 0 4294967295 99999999999999999999 1e39 B- -DOCSTART-";

/// A reader's name, a sound file, and what reads it.
type Target = (
    &'static str,
    Vec<u8>,
    Box<dyn Fn(&Path) -> Result<()> + Send>,
);

fn target<T>(
    name: &'static str,
    sound: impl AsRef<[u8]>,
    read: impl Fn(&Path) -> Result<T> + Send + 'static,
) -> Target {
    (
        name,
        sound.as_ref().into(),
        Box::new(move |path| read(path).map(drop)),
    )
}

fn corpus(name: &'static str, format: Format, sound: impl AsRef<[u8]>) -> Target {
    target(name, sound, move |path| {
        let mut options = ReadOptions::default();
        options.format = format;
        phrasemark_corpus::read(
            &[Source::Path(path.into())],
            &options,
            &|_, _| Ok(()),
            |_| Ok(()),
        )
    })
}

fn vectors(name: &'static str, sound: impl AsRef<[u8]>) -> Target {
    target(name, sound, |path| {
        Vectors::read(path).map(|vectors| Lookup::new(&vectors).unit_vector("Café9"))
    })
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../tests/fixtures")
            .join(name),
    )
    .unwrap()
}

fn targets(path: &Path) -> Vec<Target> {
    let written = |format| {
        let mut file = AtomicFile::create(path).unwrap();
        Vectors::new(["a", "B0"], 2, vec![1.0; 4])
            .unwrap()
            .write(&mut file, format)
            .unwrap();
        file.commit().unwrap();
        std::fs::read(path).unwrap()
    };
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("a", zip::write::SimpleFileOptions::default())
        .unwrap();
    zip.write_all(b"x [[y z]]").unwrap();
    let wikitext = "{{convert|7|to|8|km}} [[File:a|b [[c]]]] ''d''<ref>e</ref> &amp; <U+2013> [http://f g]\n== H ==\n{|\n|}\n* (i)";
    let dump = "<mediawiki><namespace key='6'>D</namespace><page><ns>0</ns><text>[[a|b c]]&#252;</text></page></mediawiki>";
    let conll = "-DOCSTART- O O\n\na B-X B-X\nb I-X O\n\nc O I-Y\n";
    let coreference = "#begin document (a); part 0\na 0 0 he (1|(2)\na 0 1 b 1)\n#end document\n1\tit\t_\t_\t_\t_\t_\t_\t_\tEntity=(1-a)\n";
    vec![
        corpus(
            "text",
            Format::Auto,
            "Mr. O'Brien didn't [[go to]] the U.S., 1,000.5 é…",
        ),
        corpus("wikitext", Format::Wikitext, wikitext),
        corpus("dump", Format::Auto, dump),
        corpus(
            "html",
            Format::Html,
            "<meta charset=koi8-r><nav>a</nav><p>b <a href=c>d e</a><sup>f</sup><br/>",
        ),
        corpus(
            "markdown",
            Format::Markdown,
            "# a\n[b c](d) *e* [[f g]]\n> - h\n\n|i|\n|-|\n",
        ),
        corpus(
            "jsonl",
            Format::Jsonl,
            "{\"text\": \"a [[b c]]\"}\n{\"tokens\": [\"d\"]}",
        ),
        corpus(
            "tokens",
            Format::Jsonl,
            r#"{"tokens": ["a", "b", "c"], "phrase_spans": [[0, 2], [2, 3]]}"#,
        ),
        corpus("columns", Format::Conll, conll),
        corpus(
            "gigaword",
            Format::Gigaword,
            "<DOC><TEXT><P>a &amp; ``b''</P></TEXT></DOC>",
        ),
        corpus("zip", Format::Auto, zip.finish().unwrap().into_inner()),
        vectors("word2vec text", "2 2\na 1 2e3\nB0 -1.5 0\n"),
        vectors("GloVe", "a 1 2\nb 3 4\n"),
        vectors(
            "word2vec binary",
            written(phrasemark_vectors::Format::Binary),
        ),
        vectors("npy", written(phrasemark_vectors::Format::Npy)),
        vectors(
            "safetensors",
            written(phrasemark_vectors::Format::Safetensors),
        ),
        vectors("fastText", fixture("fasttext.bin")),
        target("CoNLL", "-DOCSTART- O\n\na B-X\nb I-X\n\nc I-Y\n", |path| {
            Dataset::read(Lines::open(path)?).map(Dataset::split_dev)
        }),
        target(
            "named columns",
            "id\tword\ttag\n1\ta\tS-X\n2\tb\tO\n",
            |path| Dataset::read_tokens(Lines::open(path)?, &Default::default()),
        ),
        target("predictions", conll, |path| {
            let mut options = ScoreOptions::default();
            options.mode = Mode::Strict;
            Evaluation::read(Lines::open(path)?, &options).map(|evaluation| evaluation.latex())
        }),
        target("raw text", "“Zoe\u{308} didn't.” Mr. X…", |path| {
            Ok(locate(&String::from_utf8_lossy(
                &std::fs::read(path).unwrap(),
            )))
        }),
        target("coreference", coreference, |path| {
            Coreference::read(path).map(|corpus| corpus.markables())
        }),
        target("pairs", "Quality\ta\tb\n1\tc\td\n", |path| {
            Pairs::read(Lines::open(path)?)
        }),
        target("analogies", ": a\nb c d e\n", |path| {
            Analogies::read(Lines::open(path)?)
        }),
        target("ratings", "a;b;score\nc;d;1,5\n", |path| {
            RatedPairs::read(Lines::open(path)?)
        }),
        target("phrase list", "a b,1\n\"C_d\"\n", |path| {
            PhraseList::default().add(Lines::open(path)?)
        }),
        target(
            "lexicon source",
            "turn off\n\"take something apart\"\n",
            |path| Collection::read(&[path]),
        ),
        target("saved lexicon", fixture("lexicon-1.phrases"), |path| {
            Lexicon::read(Lines::open(path)?)
        }),
        target("encoded corpus", fixture("corpus-1.bin"), |path| {
            phrasemark_corpus::internal::read_chunk(&EncodedCorpus::open(path)?, 0, &mut Vec::new())
        }),
        target("tagger", fixture("tagger-1.bin"), |path| {
            Tagger::read(path, phrasemark_simd::Level::best())
        }),
        target("results", fixture("comparison-1.json"), |path| {
            Results::read(path).map(|results| phrasemark_report::headline(&results))
        }),
        target("plan", fixture("plan-1.json"), |path| {
            crate::Plan::read(path)?.level()
        }),
        target(
            "ranges",
            "profile,task,dataset,system,metric,seeds,low,high\na,ner,b,c,f1,1,2,3\n",
            |path| Ranges::read(Lines::open(path)?),
        ),
        target(
            "profile",
            "corpus.text = ['a']\n[sphrase]\nmodels = ['word2vec']\nseeds = 1\n",
            |path| Profile::load(path.to_str().unwrap(), &[], &Assets::default()),
        ),
    ]
}

fn mutated(sound: &[u8], rng: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let (mut bytes, marks) = (
        sound.to_vec(),
        Vec::from_iter(MARKS.split(' ').chain([" "])),
    );
    for _ in 0..rng.random_range(1..6) {
        // Half of the changes go to the start, where headers are.
        let reach = if rng.random() { 128 } else { usize::MAX };
        let start = rng.random_range(0..=bytes.len().min(reach));
        let stretch = start..bytes.len().min(start + rng.random_range(0..8));
        let new = match rng.random_range(0..5) {
            0 => Vec::new(),
            1 => stretch.clone().map(|_| rng.random()).collect(),
            2 => bytes[stretch.clone()].repeat(rng.random_range(2..200)),
            3 => sound[rng.random_range(0..sound.len())..]
                .iter()
                .take(20)
                .copied()
                .collect(),
            _ => marks[rng.random_range(0..marks.len())].into(),
        };
        bytes.splice(stretch, new);
    }
    bytes.truncate(rng.random_range(0..=10 * bytes.len()));
    bytes
}

/// `FUZZ_CASES` sets the number of files for each reader.
#[test]
fn no_damaged_file_makes_a_reader_panic_or_hang() {
    let cases = std::env::var("FUZZ_CASES").map_or(300, |cases| cases.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    for (name, sound, read) in targets(&path) {
        std::fs::write(&path, &sound).unwrap();
        read(&path).unwrap();
        let ((to_reader, asked), (answer, answers), file) =
            (mpsc::channel(), mpsc::channel(), path.clone());
        std::thread::spawn(move || {
            asked
                .iter()
                .try_for_each(|()| answer.send(read(&file).is_ok()))
        });
        for seed in 0..cases {
            let bytes = mutated(&sound, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
            std::fs::remove_file(&path)
                .and_then(|()| std::fs::write(&path, &bytes))
                .unwrap();
            to_reader.send(()).unwrap();
            let outcome = answers.recv_timeout(Duration::from_secs(60));
            assert!(
                outcome.is_ok(),
                "{name}, seed {seed}: {outcome:?} on {}",
                bytes.escape_ascii()
            );
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn task_files_give_back_what_was_written_however_they_are_saved(
        rows in prop::collection::vec(prop::array::uniform4("[a-cé]{1,3}"), 1..5),
        start in "\u{feff}?",
        end in "\n|\r\n|\r|\n\n",
    ) {
        let text = |row: fn(&[String; 4]) -> String| format!("{start}{}", rows.iter().map(row).collect::<Vec<_>>().join(&end));
        let file = |row| Lines::from_bytes("f", text(row)).unwrap();
        let questions = Analogies::read(file(|words| words.join(" "))).unwrap().questions;
        prop_assert!(questions.iter().map(|question| &question.words).eq(&rows));
        let firsts = || rows.iter().map(|words| &words[..2]);
        let rated = RatedPairs::read(file(|[a, b, ..]| format!("{a}\t{b}\t1.5"))).unwrap().pairs;
        prop_assert!(rated.iter().map(|(words, _)| &words[..]).eq(firsts()));
        let pairs = Pairs::read(file(|[a, b, ..]| format!("1\t{a}\t{b}"))).unwrap().pairs;
        prop_assert!(pairs.iter().map(|pair| &pair.sentences[..]).eq(firsts()));
        prop_assert!(phrasemark_corpus::internal::read_phrases(file(|words| words.join("_")), &Default::default()).unwrap().iter().filter(|words| !words.is_empty()).eq(&rows));
        let saved = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&saved, text(|[word, ..]| format!("1\t{word}\t_\t_\t_\t_\t_\t_\t_\tEntity=(1)"))).unwrap();
        let document = &Coreference::read(saved.path()).unwrap().documents[0];
        prop_assert!(document.tokens.iter().eq(rows.iter().map(|words| &words[0])) && document.chains["1"].len() == rows.len());
    }
}
