//! Scores the taggers of an applied run, and the name list beside them.

use std::collections::HashMap;

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Result};
use phrasemark_labels::internal::warn_of_new_kinds;
use phrasemark_labels::{Dataset, NameList, Score, Span};
use phrasemark_report::internal::{
    Bound, DatasetInfo, DatasetRole, Method, Prediction, Recorder, Reliability, SystemInfo, Target,
    TaskInfo, metric,
};
use phrasemark_report::{Key, Run, Task};

use super::config::{AppliedNer, Limits, Test, Variant};
use super::sets::read_labels;
use super::step::{Found, Tagged};
use super::taggers::{Origin, PlannedTagger};
use crate::runner::Runner;
use crate::tasks::Predictions;

/// A test, with all that is needed to score it.
struct GoldTest<'a> {
    test: &'a Test,
    /// The name of the training that it belongs to, unless it is the built-in tagger's.
    trained_on: Option<&'a str>,
    /// Its labels, of the types that are scored. Intervals rest on these documents in every view.
    gold: Dataset,
    /// What the name list finds in each sentence.
    listed_names: Vec<Vec<Span>>,
    /// The default tagger's F1 at each seed so far.
    default_f1: HashMap<Option<u64>, f64>,
}

impl<'a> GoldTest<'a> {
    /// `names` are the labels that the name list is drawn from.
    fn read(
        test: &'a Test,
        trained_on: Option<&'a str>,
        names: &Dataset,
        runner: &Runner,
    ) -> Result<Self> {
        let mut gold = read_labels(&runner.resolve(&test.file)?)?;
        if let Some(kind) = test
            .types
            .iter()
            .find(|kind| !gold.kinds().contains_key(kind.as_str()))
        {
            let problem = format!(
                "has no entity of the type {}; check the types of the test {}",
                excerpt(kind),
                excerpt(&test.name)
            );
            return Err(Error::in_file(&gold.path, problem));
        }
        for sentence in &mut gold.sentences {
            sentence.spans.retain(|span| is_scored(test, span));
        }
        if trained_on.is_some() {
            warn_of_new_kinds(&gold, names);
        }

        let names = test.view.apply(names.clone());
        let list = NameList::new(&names);
        let mut listed_names = Vec::new();
        for sentence in test.view.apply(gold.clone()).sentences {
            let mut spans = list.tag(&sentence.tokens);
            spans.retain(|span| is_scored(test, span));
            listed_names.push(spans);
        }
        Ok(Self {
            test,
            trained_on,
            gold,
            listed_names,
            default_f1: HashMap::new(),
        })
    }

    fn key(&self, system: &str) -> Key {
        Key::new(Task::Ner, &self.test.name, system, metric::F1)
    }

    fn f1(&self, found: &[Vec<Span>]) -> f64 {
        Score::of(&self.gold, found).total().f1()
    }

    fn record(&mut self, tagger: &PlannedTagger, found: &[Vec<Found>], recorder: &mut Recorder) {
        let key = self.key(&tagger.system().name);
        let run = run_of(tagger);
        let mut spans = spans_where(found, |span| is_scored(self.test, span));
        if let Origin::Continued { .. } = tagger.origin {
            recorder.push(
                key.with_metric(metric::F1_ALL_TYPES),
                run,
                Some(self.f1(&spans)),
            );
            // The gold labels cannot say whether an entity of the other set's types is right.
            let kinds = self.gold.kinds();
            spans = spans_where(found, |span| kinds.contains_key(span.kind.as_str()));
        }
        let f1 = self.f1(&spans);
        let predictions = Predictions {
            key: key.clone(),
            run,
            gold: &self.gold,
            found: &spans,
        };
        predictions.record_total(recorder);

        match tagger.origin {
            Origin::BuiltIn | Origin::Default(_) => {
                predictions.record_types(recorder);
                let scores = self.judge(found);
                let key = key.with_metric(metric::CALIBRATION_ERROR);
                recorder.push_reliability(run, Reliability::of(key, &scores));
                self.default_f1.insert(tagger.seed, f1);
            }
            Origin::Ablated(..) | Origin::Continued { .. } => {
                let change = self
                    .default_f1
                    .get(&tagger.seed)
                    .map(|control| f1 - control);
                recorder.push(key.with_metric(metric::F1_CHANGE), run, change);
            }
        }
    }

    /// Each scored entity's score, and whether it is right.
    fn judge(&self, found: &[Vec<Found>]) -> Vec<Prediction> {
        let mut predictions = Vec::new();
        for (sentence, entities) in self.gold.sentences.iter().zip(found) {
            for entity in entities {
                if is_scored(self.test, &entity.span) {
                    predictions.push(Prediction {
                        score: entity.score(),
                        is_correct: sentence.spans.contains(&entity.span),
                    });
                }
            }
        }
        predictions
    }
}

fn is_scored(test: &Test, span: &Span) -> bool {
    test.types.is_empty() || test.types.contains(&span.kind)
}

fn spans_where(found: &[Vec<Found>], keep: impl Fn(&Span) -> bool) -> Vec<Vec<Span>> {
    let of_sentence = |entities: &Vec<Found>| {
        let spans = entities.iter().map(|entity| &entity.span);
        spans.filter(|span| keep(span)).cloned().collect()
    };
    found.iter().map(of_sentence).collect()
}

fn run_of(tagger: &PlannedTagger) -> Run {
    Run {
        vector_seed: None,
        task_seed: tagger.seed,
    }
}

pub(super) struct Scorer<'a> {
    limits: &'a Limits,
    tests: Vec<GoldTest<'a>>,
}

impl<'a> Scorer<'a> {
    /// Reads every file of labels.
    pub fn new(ner: &'a AppliedNer, runner: &Runner) -> Result<Self> {
        let mut tests = Vec::new();
        for training in &ner.trainings {
            let [train, _] = training.files(runner)?.read()?;
            for test in &training.tests {
                tests.push(GoldTest::read(test, Some(&training.name), &train, runner)?);
            }
        }
        if let Some(built_in) = &ner.built_in {
            let files = runner.resolve_all(&built_in.names_from)?;
            let mut names = read_labels(&files[0])?;
            for file in &files[1..] {
                names.sentences.extend(read_labels(file)?.sentences);
            }
            for test in &built_in.tests {
                tests.push(GoldTest::read(test, None, &names, runner)?);
            }
        }
        Ok(Self {
            limits: &ner.limits,
            tests,
        })
    }

    /// A default tagger must be recorded before those that are held against it.
    pub fn record_tagger(
        &mut self,
        tagger: &PlannedTagger,
        tagged: &Tagged,
        recorder: &mut Recorder,
    ) {
        let system = tagger.system();
        let tests = tagger.tests();
        for (test, found) in tests.iter().zip(&tagged.tests) {
            if let Some(gold) = self
                .tests
                .iter_mut()
                .find(|gold| gold.test.name == test.name)
            {
                gold.record(tagger, found, recorder);
            }
        }
        let size = Key::new(Task::Ner, &tests[0].name, &system.name, metric::MEGABYTES);
        recorder.push(size, run_of(tagger), Some(tagged.bytes as f64 / 1e6));
        self.describe_targets(tagger, recorder);
        recorder.describe_system(system);
    }

    fn describe_targets(&self, tagger: &PlannedTagger, recorder: &mut Recorder) {
        let system = tagger.system().name;
        let mut describe = |test: &Test, metric: &str, bound, value: Option<f64>| {
            if let Some(value) = value {
                recorder.describe_target(Target {
                    key: Key::new(Task::Ner, &test.name, &system, metric),
                    bound,
                    value,
                    peer: test.peer.clone().filter(|_| metric == metric::F1),
                });
            }
        };
        let tests = tagger.tests();
        match tagger.origin {
            Origin::BuiltIn | Origin::Default(_) => {
                for test in &tests {
                    let bound = if test.peer.is_some() {
                        Bound::Above
                    } else {
                        Bound::AtLeast
                    };
                    describe(test, metric::F1, bound, test.target);
                }
                describe(
                    tests[0],
                    metric::MEGABYTES,
                    Bound::AtMost,
                    self.limits.megabytes,
                );
            }
            Origin::Ablated(_, Variant::FullPrecision) => {
                describe(
                    tests[0],
                    metric::F1_CHANGE,
                    Bound::AtMost,
                    self.limits.compression,
                );
            }
            Origin::Ablated(..) => {}
            Origin::Continued { .. } => {
                let least_change = self.limits.forgetting.map(|points| -points);
                describe(tests[0], metric::F1_CHANGE, Bound::AtLeast, least_change);
            }
        }
    }

    /// Describes the task and each test, and records the baseline on each.
    pub fn record_name_lists(&self, recorder: &mut Recorder) {
        recorder.describe_task(TaskInfo::new(Task::Ner, "NER", metric::F1));
        recorder.describe_system(SystemInfo::of(Method::NameList));
        for gold in &self.tests {
            recorder.describe_dataset(DatasetInfo {
                trained_on: gold.trained_on.map(String::from),
                about: Some(gold.test.about()),
                ..DatasetInfo::new(Task::Ner, &gold.test.name, DatasetRole::Test)
            });
            let predictions = Predictions {
                key: gold.key(Method::NameList.name()),
                run: Run::default(),
                gold: &gold.gold,
                found: &gold.listed_names,
            };
            predictions.record_total(recorder);
        }
    }
}
