//! A program written against release 939096f. It uses every Rust item that the release documented, and must
//! keep compiling and passing as it stands.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use phrasemark_io::{AtomicFile, Checkpoint, Error, Input, Line, Lines, Progress, Result};
use phrasemark_simd::Level;
use phrasemark_vectors::{Lookup, Vectors};

const QUIET: Progress = &|_, _| Ok(());

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/release-1")
        .join(name)
}

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("datasets/sample")
        .join(name)
}

fn lines(text: &str) -> Lines<'_> {
    Lines::from_bytes("text", text).unwrap()
}

fn plain() -> Level {
    "plain".parse().unwrap()
}

#[test]
fn files_and_errors() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("note");
    let mut file = AtomicFile::create(&path)?;
    assert_eq!(file.path(), path);
    file.write_all(b"one\r\ntwo").unwrap();
    file.commit()?;

    let input = Input::open(&path)?;
    assert_eq!(input.path(), path);
    let mut lines = Lines::new(input)?;
    assert_eq!(lines.path(), path);
    lines.read()?;
    let Line {
        text,
        number,
        path: named,
        gap,
        ..
    } = lines.read()?.unwrap();
    assert_eq!((text, number, named, gap), ("two", 2, &*path, 2));
    assert!(
        Lines::new(Input::new("empty", std::io::empty())?)?
            .read()?
            .is_none()
    );

    let describe = |error: Error| match error {
        Error::Io {
            path,
            action,
            source,
        } => format!("{} {action} {:?}", path.display(), source.kind()),
        Error::Input {
            path,
            line,
            problem,
        } => format!("{} {line:?} {problem}", path.display()),
        Error::Unsuited { path, problem } => format!("{} {problem}", path.display()),
        Error::Settings(text)
        | Error::Diverged(text)
        | Error::Unavailable(text)
        | Error::Internal(text) => text,
        Error::Interrupted => "interrupted".into(),
        other => other.to_string(),
    };
    assert_eq!(
        describe(Lines::open(Path::new("absent")).err().unwrap()),
        "absent open it NotFound"
    );
    assert!(
        Level::available()
            .iter()
            .any(|level| level.name() == Level::best().name())
    );
    Ok(())
}

#[test]
fn corpora_and_training() -> Result<()> {
    use phrasemark_corpus::{
        Boundaries, Collection, EncodedCorpus, Finder, Format, Lexicon, Located, Overlap,
        Paragraph, PhraseList, ReadOptions, Source, Spelling, Stats, encode, locate, read,
        tokenise,
    };
    use phrasemark_trainer::{
        Model, Objective, Settings, Subwords, Summary, Trained, Training, list_pairs,
    };

    assert_eq!(tokenise("He didn't."), ["He", "did", "n't", "."]);
    let Located { tokens, places, .. } = locate("Go now. Stop.").remove(1);
    assert_eq!((&*tokens[0], places[0].clone()), ("Stop", 8..12));

    let folder = tempfile::tempdir().unwrap();
    let sources = [Source::bytes(
        "text",
        "Flights to [[New York]] turn off at Las Vegas\n".repeat(20),
    )];
    assert_eq!(sources[0].name(), Path::new("text"));
    assert_eq!(
        Source::Path("a".into()).name(),
        Source::Bytes("a".into(), Arc::from(&b""[..])).name()
    );
    let mut options = ReadOptions::default();
    options.format = Format::Text;
    options.text_field = None;
    options.carry = false;
    options.drop_repeats = false;
    options.max_tokens = None;
    options.phrases = PhraseList::default();
    options.phrases.add(lines("Las Vegas"))?;
    options.exclude = Overlap::default();
    options.exclude.add(["none", "of", "these"]);
    let stats: Stats = read(&sources, &options, QUIET, |paragraph: Paragraph| {
        assert_eq!(
            (paragraph.tokens().len(), paragraph.units().count()),
            (9, 7)
        );
        Ok(())
    })?;
    assert_eq!(
        (
            stats.documents,
            stats.paragraphs,
            stats.tokens,
            stats.phrases
        ),
        (1, 20, 180, 40)
    );
    assert_eq!(
        (stats.phrase_tokens(), stats.phrases_by_length[0]),
        (80, 40)
    );
    let dropped = [
        stats.long_phrases,
        stats.long_tokens,
        stats.dropped_templates,
        stats.repeated_paragraphs,
        stats.overlapping,
    ];
    assert_eq!(
        (dropped, stats.marked_phrases, stats.found_again),
        ([0; 5], None, None)
    );
    let _ = [
        Format::Auto,
        Format::Wikitext,
        Format::Gigaword,
        Format::Html,
        Format::Markdown,
        Format::Jsonl,
    ];
    assert_eq!("conll".parse::<Format>().unwrap(), Format::Conll);

    let spelling = Spelling {
        lowercase: true,
        zero_digits: true,
    };
    assert_eq!(spelling.apply("B52"), "b00");
    let path = folder.path().join("encoded");
    let mut file = AtomicFile::create(&path)?;
    encode(&sources, &options, spelling, &mut file, QUIET)?;
    file.commit()?;
    let corpus = EncodedCorpus::open(&path)?;
    assert_eq!(
        (corpus.path(), corpus.spelling(), corpus.stats().tokens),
        (&*path, spelling, corpus.tokens())
    );
    assert_eq!(
        (
            corpus.words().len(),
            corpus.counts()[0],
            corpus.vocabulary_size(21)
        ),
        (9, 20, 0)
    );
    corpus.for_each_line(|line| {
        assert_eq!(line, "flights to [[new york]] turn off at [[las vegas]]");
        Ok(())
    })?;
    assert_eq!(
        EncodedCorpus::temporary(&sources, &options, spelling, folder.path(), QUIET)?.tokens(),
        180
    );

    assert!(
        Boundaries::Marked
            .finder(None)
            .or(Boundaries::Carried.finder(None))
            .is_none()
    );
    assert_eq!(Boundaries::Npmi.finder(Some(0.3)), Some(Finder::Npmi(0.3)));
    assert_eq!(
        Boundaries::Word2phrase.finder(None),
        Some(Finder::WORD2PHRASE)
    );
    assert_eq!(
        Finder::Word2phrase(1.0)
            .mark(&corpus, &mut AtomicFile::create(&path)?, QUIET)?
            .tokens,
        180
    );
    assert_eq!(Finder::NPMI.mark_temporary(&corpus, QUIET)?.tokens(), 180);

    let list = folder.path().join("list");
    std::fs::write(&list, "turn off\n").unwrap();
    let lexicon = Lexicon::learn(&Collection::read(&[&list])?, &corpus)?;
    let saved = Lexicon::path_beside(&path);
    let mut file = AtomicFile::create(&saved)?;
    lexicon.write(&mut file)?;
    file.commit()?;
    assert_eq!(Lexicon::read(Lines::open(&saved)?)?.sizes(), (1, 1));
    lexicon.rewrite(&corpus, &mut AtomicFile::create(&path)?, QUIET)?;
    assert_eq!(lexicon.rewrite_temporary(&corpus, QUIET)?.tokens(), 160);
    assert!(lexicon.filtered(&corpus).sizes().0 <= 1);

    let mut settings = Settings::default();
    (
        settings.dim,
        settings.window,
        settings.epochs,
        settings.min_count,
    ) = (4, 1, 2, 1);
    (
        settings.negative,
        settings.sample,
        settings.learning_rate,
        settings.shards,
    ) = (2, 0.0, Some(0.01), 2);
    (settings.batch, settings.candidates, settings.skip) = (10, 4, 2);
    (settings.max_skip_bigrams, settings.count_memory) = (100, 16);
    let mut subwords = Subwords::default();
    (subwords.lengths, subwords.buckets) = ([3, 4], 50);
    settings.subwords = Some(subwords);
    settings.objective = Objective::SampledSoftmax;
    assert!(settings.check().is_err());
    settings.objective = Objective::NegativeSampling;
    let checkpoint = Checkpoint::beside(&folder.path().join("vectors"), Some(Duration::ZERO));
    let training = Training::new(&corpus, Model::SphraseR, &settings, 1, plain())
        .with_checkpoint(Some(&checkpoint));
    training.check()?;
    let Trained {
        vectors,
        summary: Summary { pairs, losses, .. },
        ..
    } = training.run(QUIET)?;
    checkpoint.remove();
    assert_eq!((vectors.len(), pairs > 0, losses.len()), (9, true, 2));

    let mut listed = 0;
    list_pairs(
        &corpus,
        Model::Word2vec,
        &settings,
        1,
        |_target: &str, _context: &str| {
            listed += 1;
            Ok(())
        },
    )?;
    assert_eq!(listed, 20 * 16);
    let models = [
        Model::Sphrase,
        Model::SphraseNu,
        Model::Placebo,
        Model::Skipb,
        Model::Lexicon,
        Model::Joined,
        Model::Joint,
    ];
    assert!(models.iter().all(|model| {
        model
            .name()
            .parse::<Model>()
            .is_ok_and(|parsed| parsed == *model)
    }));
    Ok(())
}

#[test]
fn vectors_and_their_tests() -> Result<()> {
    use phrasemark_intrinsic::{
        Analogies, AnalogyRules, PhraseScore, Phrases, Question, RatedPairs,
    };
    use phrasemark_vectors::{Digits, Format, Neighbour, ReadOptions};

    let values = vec![2., 0., 0., 0., 1., 0., 0., 0., 1., -1., 1., 1.];
    let vectors = Vectors::new(["a", "b", "c", "d"], 3, values.clone())?;
    assert_eq!(
        (
            vectors.len(),
            vectors.dim(),
            vectors.is_empty(),
            vectors.has_subwords()
        ),
        (4, 3, false, false)
    );
    assert_eq!(
        (vectors.words().len(), vectors.word(1), vectors.row("c")),
        (4, "b", Some(2))
    );
    assert_eq!(
        (vectors.vector(0), vectors.values()),
        (&values[..3], &values[..])
    );
    assert_eq!(vectors.unit_vector(0), [1., 0., 0.]);
    let Neighbour { row, score, .. } = vectors.neighbours(&[1], 1, plain())[0][0];
    assert_eq!((row, score > 0.5), (3, true));
    assert_eq!(
        vectors.search(&[("new", vec![1., 0., 0.])], 1, plain())[0][0].row,
        0
    );

    let folder = tempfile::tempdir().unwrap();
    for format in [
        Format::Text,
        Format::Binary,
        Format::Glove,
        Format::FastText,
        Format::Npy,
        Format::Safetensors,
    ] {
        let stored = Vectors::read(&fixture("vectors.bin"))?;
        let path = folder.path().join(format.to_string());
        let mut file = AtomicFile::create(&path)?;
        stored.write(&mut file, format)?;
        file.commit()?;
        let mut options = ReadOptions::default();
        (options.format, options.lenient) = (None, false);
        let (again, found) = Vectors::read_from(Input::open(&path)?, options)?;
        assert_eq!((again.len(), found), (stored.len(), format));
    }
    assert_eq!(Format::for_path(Path::new("v.bin"), true), Format::FastText);

    let lookup = Lookup::new(&vectors);
    assert_eq!(
        (lookup.vectors().len(), lookup.is_cased(), lookup.digits()),
        (4, false, Digits::Kept)
    );
    let _ = [Digits::Zeros, Digits::OneZero, Digits::Hashes];
    assert_eq!(
        (lookup.row("B"), lookup.row_ignoring_case("B")),
        (Some(1), Some(1))
    );
    assert_eq!(lookup.vector("a").as_deref(), Some(&values[..3]));
    assert_eq!(
        lookup.unit_vector("a"),
        lookup.unit_vector_ignoring_case("A")
    );

    let analogies = Analogies::read(lines(": letters\na b c d"))?;
    let Question {
        category, words, ..
    } = &analogies.questions[0];
    assert_eq!((&**category, &*words[3]), ("letters", "d"));
    let mut rules = AnalogyRules::default();
    (rules.cap, rules.exact_case) = (10, true);
    assert_eq!(analogies.answer(&vectors, &rules, plain()), [Some(true)]);
    let ratings = RatedPairs::read(lines("a b 5\nb d 9\na d 1\n"))?;
    assert_eq!(ratings.pairs[0], (["a", "b"].map(String::from), 5.0));
    let (correlation, covered) = ratings.correlate(&lookup);
    assert_eq!((correlation > Some(0.0), covered), (true, 3));
    let phrases: Phrases = [["b", "d"], ["a", "c"]]
        .map(|words| words.map(String::from))
        .into_iter()
        .collect();
    let PhraseScore {
        length,
        mentions,
        trials,
        wins,
        ..
    } = phrases.score(&lookup, 50, 1)[0];
    assert_eq!(
        (length, mentions > 0, wins <= trials),
        (*Phrases::LENGTHS.start(), true, true)
    );
    assert_ne!(vectors.shuffled(1).randomised(1).values(), values);
    Ok(())
}

#[test]
fn taggers_and_their_scores() -> Result<()> {
    use phrasemark_ner::{
        Column, Columns, Counts, Dataset, Epoch, Evaluation, Feature, Mode, NameList, Scheme,
        Score, ScoreOptions, Sentence, Settings, Span, Tagger, Training,
    };

    let mut columns = Columns::default();
    (columns.token, columns.tag) = (Some(Column::Name("word".into())), Some(Column::Number(2)));
    (columns.comments, columns.delimiter) = (true, Some(",".into()));
    let set = Dataset::read_columns(lines("word,tag\n# note\nAda,B-PER\nleft,O\n"), &columns)?;
    let Sentence {
        tokens,
        spans,
        document,
        line,
        ..
    } = &set.sentences[0];
    assert_eq!((tokens.len(), *document, *line), (2, 0, 3));
    assert_eq!(
        *spans,
        [Span {
            start: 0,
            end: 1,
            kind: "PER".into()
        }]
    );
    assert_eq!(
        (&*set.path, set.scheme, set.documents()),
        (Path::new("text"), Scheme::Iob2, 1)
    );
    assert_eq!((set.tokens().count(), set.entities().count()), (2, 1));
    assert_eq!(set.kinds(), BTreeMap::from([("PER", 1)]));
    assert_eq!(NameList::new(&set).tag(tokens), *spans);
    assert_eq!(
        Counts::of(spans, &[]),
        Counts {
            gold: 1,
            found: 0,
            correct: 0
        }
    );
    assert_eq!(
        Dataset::read_tokens(lines("Ada\nleft\n"), &Columns::default())?.sentences[0].tokens,
        *tokens
    );
    let written = [
        Scheme::Iob1,
        Scheme::Bioes,
        "bilou".parse().unwrap(),
        Scheme::Bilou,
    ]
    .map(|own| own.tags(spans, 1));
    assert_eq!(written, [["I-PER"], ["S-PER"], ["U-PER"], ["U-PER"]]);

    let dev = Dataset::read(Lines::open(&fixture("dev.conll"))?)?;
    let tagger = Tagger::read(&fixture("tagger.bin"), plain())?;
    assert_eq!(
        (tagger.kinds().len(), tagger.scheme(), tagger.epochs().len()),
        (4, Scheme::Iob2, 5)
    );
    let found: Vec<Vec<Span>> = tagger.tag(dev.by_document())?;
    assert_eq!(found, tagger.tag_with_progress(dev.by_document(), QUIET)?);
    let score = Score::of(&dev, &found);
    let total = score.total();
    assert_eq!(total, score.kinds.values().copied().sum());
    assert_eq!(
        format!(
            "{:.2} {:.2} {:.2}",
            total.precision(),
            total.recall(),
            total.f1()
        ),
        "72.41 63.64 67.74"
    );

    let mut options = ScoreOptions::default();
    (options.mode, options.scheme) = (Mode::Strict, Some(Scheme::Iob2));
    (options.raw_outside, options.columns) = (None, Columns::default());
    let evaluation = Evaluation::read(Lines::open(&fixture("dev-tags.conll"))?, &options)?;
    let Evaluation {
        tokens,
        right_tags,
        mode,
        scheme,
        illegal: [in_gold, predicted],
        ..
    } = evaluation;
    assert_eq!(
        (tokens, right_tags, mode, scheme, in_gold, predicted),
        (367, 328, Mode::Strict, Scheme::Iob2, 0, 0)
    );
    assert_eq!(evaluation.score, score);
    assert!(evaluation.latex().contains("67.74") && evaluation.to_string().contains("67.74"));
    options.mode = Mode::Conlleval;
    assert_eq!(
        Evaluation::read_apart(lines("a B-X\nb O"), lines("a O\nb O"), &options)?.accuracy(),
        50.0
    );

    let [training, dev] = Dataset::read(Lines::open(&fixture("train.conll"))?)?.split_dev()?;
    let left_out = [
        Feature::Case,
        Feature::Characters,
        Feature::Names,
        Feature::Document,
    ];
    let mut settings = Settings::strong().with_features(&[Feature::Tuning], &left_out);
    assert_eq!(settings.features, ["tuning".parse::<Feature>().unwrap()]);
    (
        settings.hidden,
        settings.bidirectional,
        settings.epochs,
        settings.batch,
    ) = (2, false, 1, 16);
    (settings.dropout, settings.learning_rate, settings.clip) =
        (0.1, 0.01, Settings::default().clip);
    settings.check()?;
    let vectors = Arc::new(Vectors::read(&fixture("vectors.bin"))?);
    let trained = Training::new([&training, &dev], &settings, 1, plain())
        .with_checkpoint(None)
        .run(vectors, QUIET)?;
    let Epoch { loss, dev_f1, .. } = trained.epochs()[0];
    assert!(loss > 0.0 && dev_f1 <= 100.0);
    let folder = tempfile::tempdir().unwrap();
    let mut file = AtomicFile::create(&folder.path().join("tagger"))?;
    trained.write(&mut file)?;
    file.commit()?;
    assert_eq!(
        Tagger::read(&folder.path().join("tagger"), plain())?.epochs(),
        trained.epochs()
    );
    Ok(())
}

#[test]
fn classifiers() -> Result<()> {
    use phrasemark_classify::{
        Coreference, Document, Form, Markable, Outcome, Pair, Pairs, Representation,
        classify_animacy, classify_paraphrases, match_paraphrases,
    };

    let vectors = Vectors::read(&fixture("vectors.bin"))?;
    let lookup = Lookup::new(&vectors);
    let corpus = Coreference::read(&sample("coreference.conll"))?;
    let Document {
        name,
        part,
        tokens,
        chains,
        ..
    } = &corpus.documents[0];
    let chains: &BTreeMap<String, BTreeSet<(usize, usize)>> = chains;
    assert!(!name.is_empty() && part.len() < 9 && tokens.len() > chains.len());
    let markables = corpus.markables();
    let Markable {
        document,
        context,
        beyond: [_, _, _, _],
        animate,
        form,
        ..
    } = &markables[0];
    let _: (&Option<[String; 2]>, &bool) = (context, animate);
    assert!(*document == 0 && [Form::Pronoun, Form::Word, Form::Longer].contains(form));
    let _ = [
        Representation::SkipBigram(&lookup),
        Representation::BackOff(&lookup),
        Representation::OneHot,
    ];
    let _ = [
        Representation::Combined([&lookup; 2]),
        Representation::Wide([&lookup; 2]),
    ];
    let words = Representation::of(&lookup);
    assert!(matches!(words, Representation::Words(_)));
    let covered: Vec<Markable> = markables
        .iter()
        .filter(|markable| words.covers(markable))
        .cloned()
        .collect();
    let Outcome {
        predictions,
        costs,
        unconverged,
        ..
    } = classify_animacy(&covered, words, 3, &corpus.path, None)?;
    assert_eq!(
        (predictions.len(), costs.len(), unconverged),
        (covered.len(), 3, 0)
    );

    let train = Pairs::read(Lines::open(&sample("paraphrase-train.tsv"))?)?;
    let test = Pairs::read(Lines::open(&sample("paraphrase-test.tsv"))?)?;
    let Pair {
        id,
        sentences: [first, second],
        same,
        ..
    } = &test.pairs[0];
    let _: &bool = same;
    assert!(!id.is_empty() && first != second && test.path.ends_with("paraphrase-test.tsv"));
    assert_eq!(
        classify_paraphrases([&train, &test], &lookup, None, None)?
            .predictions
            .len(),
        test.pairs.len()
    );
    assert_eq!(
        match_paraphrases([&train, &test], Some(&lookup), None)?
            .predictions
            .len(),
        test.pairs.len()
    );
    let lexicon =
        phrasemark_corpus::Lexicon::read(lines(include_str!("fixtures/lexicon-1.phrases")))?;
    assert!(test.with_phrases(&lexicon).pairs.len() < test.pairs.len());
    Ok(())
}

#[test]
fn experiments_and_reports() -> Result<()> {
    use phrasemark_report::{
        Conclusion, Finding, Key, Ranges, Results, Row, Run, Summary, Task, headline, write_report,
    };
    use phrasemark_suite::{
        Assets, Damage, DataRef, Forecast, Observer, Plan, PlannedStep, Profile, Store, Suite,
        System, Timing, Watcher,
    };

    struct Counter(AtomicUsize);
    impl Observer for Counter {
        fn begin(&self, label: &str) -> Watcher {
            self.0.fetch_add(1, Ordering::Relaxed);
            ().begin(label)
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let assets: Assets = phrasemark::ASSETS;
    let changes = [
        "sphrase.seeds = 2",
        "sphrase.models = ['word2vec']",
        "grid = false",
    ]
    .map(String::from);
    let profile = Profile::load("sample", &changes, &assets)?;
    assert_eq!((profile.name(), profile.is_evidence()), ("sample", false));
    assert!(Profile::load("sample", &[], &Assets::default()).is_err());
    let store = Store::new(&assets, Some(folder.path().join("cache")), None, true)?;
    let data = DataRef("data:sample/corpus.txt".into());
    assert!(data.is_listed() && store.path(&data, &())?.starts_with(store.cache()));

    let only = [Task::Similarity];
    let Forecast {
        missing,
        trainings,
        taggers,
        seconds,
        ..
    } = Forecast::of(&profile, &only, &store)?;
    assert_eq!(
        (missing.len(), trainings, taggers, seconds < 600),
        (0, 2, 0, true)
    );
    let counter = Counter(AtomicUsize::new(0));
    let suite = Suite::new(&store, plain(), &counter).exporting_rows(None);
    suite.fetch(&profile)?;
    let results = suite.reproduce(&profile, &only, None)?;
    let Timing {
        step,
        seconds,
        cached,
        ..
    } = &suite.timings()[0];
    assert!(
        !step.is_empty() && *seconds >= 0.0 && !cached && counter.0.load(Ordering::Relaxed) > 0
    );
    assert_ne!(
        suite
            .reproduce(&profile, &only, Some(Damage::ShuffledVectors))?
            .rows,
        results.rows
    );

    let key = Key::new(Task::Similarity, "sample", "word2vec", "coverage").with_metric("spearman");
    let Row {
        key:
            Key {
                task,
                dataset,
                system,
                metric,
                subset,
                window,
                ..
            },
        values,
        runs,
        ..
    } = results.row(&key).unwrap();
    assert_eq!(
        (task.name(), &**dataset, &**system, &**metric),
        ("similarity", "sample", "word2vec", "spearman")
    );
    assert_eq!(
        (subset, window, runs[1]),
        (
            &None,
            &None,
            Run {
                vector_seed: Some(2),
                task_seed: None
            }
        )
    );
    assert!(results.row(&key.within("a part")).is_none());
    let Summary {
        mean,
        deviation,
        min,
        max,
        ..
    } = Summary::of(values).unwrap();
    assert!(min <= mean && mean <= max && deviation.is_some());
    assert_eq!(
        (
            &*results.profile,
            results.evidence,
            &results.settings["simd"]
        ),
        ("sample", false, &"plain".into())
    );
    let tasks = [
        Task::Ner,
        Task::Analogy,
        Task::Phrases,
        Task::Animacy,
        Task::Paraphrase,
    ];
    assert!(tasks.iter().all(|task| Task::ALL.contains(task)));

    let report = folder.path().join("report");
    write_report(&results, &report)?;
    assert_eq!(Results::read(&report)?.to_json()?, results.to_json()?);
    assert!(headline(&results).contains("word2vec"));
    let ranges = Ranges::derive(std::slice::from_ref(&results)).to_csv()?;
    let Finding {
        key,
        mean,
        low,
        high,
        fault,
        ..
    } = Ranges::read(Lines::from_bytes("ranges", ranges)?)?
        .check(&results)?
        .remove(0);
    assert!(
        key.task == Task::Similarity && (low..=high).contains(&mean.unwrap()) && fault.is_none()
    );

    let plan = Plan::new(&profile, &only, plain(), report.clone(), &store)?;
    assert_eq!(
        (&*plan.simd, plan.level()?.name(), &plan.out),
        ("plain", "plain", &report)
    );
    let saved = folder.path().join("plan.json");
    std::fs::write(&saved, serde_json::to_string(&plan).unwrap()).unwrap();
    let mut last = None;
    for PlannedStep {
        id,
        inputs,
        threads,
        memory_mib,
        seconds,
        ..
    } in &Plan::read(&saved)?.steps
    {
        assert!(!inputs.contains(id) && *threads > 0 && *memory_mib > 0 && *seconds < 600);
        last = plan.run(id, &store, &())?;
    }
    assert_eq!(last.unwrap().rows, results.rows);

    assert!(
        !suite
            .evaluate(&profile, Task::Analogy, fixture("vectors.bin"))?
            .rows
            .is_empty()
    );
    let systems = [
        System::new(Some("ours".into()), vec![fixture("vectors.bin")]),
        System::new(None, vec![fixture("softmax-result.bin")]),
    ];
    assert!(
        !suite
            .compare(&profile, &only, &systems, true)?
            .rows
            .is_empty()
    );
    let Conclusion {
        claim,
        key,
        rival,
        verdict,
        difference,
        low,
        high,
        p,
        ..
    } = Results::read(&fixture("beyond.json"))?.verdicts().remove(0);
    assert_eq!(
        (&*claim, &*key.system, &*rival),
        (
            "subwords beats word2vec at NER on sample",
            "subwords",
            "word2vec"
        )
    );
    assert_eq!((verdict, p), ("no clear difference", 1.0));
    assert_eq!(
        format!("{difference:.2} {low:.2} {high:.2}"),
        "1.57 -22.86 25.99"
    );
    Ok(())
}

#[test]
fn the_command_line() {
    let arguments = ["phrasemark", "vectors", "info", "absent", "--quiet"];
    assert_eq!(phrasemark::run(arguments.map(Into::into)), 1);
    assert_eq!(
        phrasemark_cli::run(&phrasemark::ASSETS, arguments.map(Into::into)),
        1
    );
}
