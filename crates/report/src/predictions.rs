//! Verdicts on any systems' predictions for one test set.

use serde::Serialize;

use crate::inference::{ALPHA, SystemTest, holm};
use crate::summary::{Summary, rounded};
use crate::tally::{Counts, f1};

/// A text or a sentence of the test set.
#[derive(Clone, Debug)]
pub struct TestItem {
    /// Its line in the gold file.
    pub line: u64,
    /// Its words, if they are known.
    pub text: String,
    /// The right answer, in words.
    pub gold: String,
    /// Neighbouring items with one number here are one unit of the test.
    pub unit: usize,
}

/// What one run made of one item.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The answer, in words.
    pub text: String,
    /// How right it was.
    pub counts: Counts,
}

/// A system's answer to each item, in each of its runs.
#[derive(Clone, Debug)]
pub struct SystemAnswers {
    /// The system's name.
    pub name: String,
    /// There is at least one.
    pub runs: Vec<Vec<Answer>>,
}

/// A system's score, in percent.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SystemScore {
    /// The system.
    pub name: String,
    /// The mean of its runs.
    pub score: f64,
    /// The score of each run.
    pub runs: Vec<f64>,
}

/// An item on which two systems part.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PartingExample {
    /// Its line in the gold file.
    pub line: u64,
    /// Its words, if they are known.
    pub text: String,
    /// The right answer.
    pub gold: String,
    /// The commonest answer among the system's runs.
    pub system_answer: String,
    /// The same for the rival.
    pub rival_answer: String,
    /// The name of the one that makes fewer mistakes here.
    pub better: String,
}

/// The verdict on one system against another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictionVerdict {
    /// The first system.
    pub system: String,
    /// The one that it is tested against.
    pub rival: String,
    /// The system with the higher score, or `None` if the difference may be noise.
    pub winner: Option<String>,
    /// `better`, `worse` or `no clear difference`, said of the first system.
    pub verdict: &'static str,
    /// The system's score less the rival's, in points.
    pub difference: f64,
    /// The lower end of the difference's 95% confidence interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// The p-value, after Holm's correction for the number of rivals.
    pub p: f64,
    /// The p-value before that correction.
    pub uncorrected_p: f64,
    /// `mcnemar` for the exact test of two single runs' accuracies, and otherwise `t`.
    pub test: &'static str,
    /// The least true difference that this test would find four times in five.
    pub least_detectable: f64,
    /// The number of items on which the system makes fewer mistakes.
    pub system_better_on: usize,
    /// The number on which the rival does.
    pub rival_better_on: usize,
    /// The clearest of those items, each way.
    pub examples: Vec<PartingExample>,
}

/// The first of some systems, tested against each of the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PredictionComparison {
    /// `accuracy` or `f1`.
    pub metric: &'static str,
    /// What the test takes to be independent: `rows`, `sentences` or `documents`.
    pub unit: &'static str,
    /// How many of those there are.
    pub units: usize,
    /// The score of always giving the commonest label, where texts are classified.
    pub majority: Option<f64>,
    /// Each system's score.
    pub systems: Vec<SystemScore>,
    /// A verdict for each system after the first.
    pub verdicts: Vec<PredictionVerdict>,
}

/// A test set with at least two units.
pub struct TestSet {
    /// The name of the micro-averaged F1 of the answers' counts.
    pub metric: &'static str,
    /// What a unit is, in the plural.
    pub unit: &'static str,
    /// The score of the majority baseline.
    pub majority: Option<f64>,
    /// The items.
    pub items: Vec<TestItem>,
}

impl TestSet {
    /// Tests the first of two or more systems against each other one, and keeps up to `examples` items
    /// each way.
    pub fn compare(&self, systems: &[SystemAnswers], examples: usize) -> PredictionComparison {
        let by_unit =
            |system: &SystemAnswers| system.runs.iter().map(|run| self.by_unit(run)).collect();
        let counts: Vec<Vec<Vec<Counts>>> = systems.iter().map(by_unit).collect();
        let tests: Vec<SystemTest> = counts[1..]
            .iter()
            .map(|rival| SystemTest::of(&counts[0], rival))
            .collect();
        let corrected = holm(&tests.iter().map(|test| test.p).collect::<Vec<_>>());

        let mut verdicts = Vec::new();
        for ((rival, test), p) in systems[1..].iter().zip(&tests).zip(corrected) {
            let pair = [&systems[0], rival];
            let mut verdict = PredictionVerdict::new(pair, test, p, tests.len());
            self.add_examples(&mut verdict, pair, examples);
            verdicts.push(verdict);
        }
        PredictionComparison {
            metric: self.metric,
            unit: self.unit,
            units: counts[0][0].len(),
            majority: self.majority.map(rounded),
            systems: systems
                .iter()
                .zip(&counts)
                .map(|(system, runs)| SystemScore::new(system, runs))
                .collect(),
            verdicts,
        }
    }

    fn by_unit(&self, run: &[Answer]) -> Vec<Counts> {
        let mut answers = run.iter();
        let sum = |items: &[TestItem]| {
            let mut total = Counts::default();
            for answer in answers.by_ref().take(items.len()) {
                total.gold += answer.counts.gold;
                total.found += answer.counts.found;
                total.correct += answer.counts.correct;
            }
            total
        };
        self.items
            .chunk_by(|a, b| a.unit == b.unit)
            .map(sum)
            .collect()
    }

    fn add_examples(
        &self,
        verdict: &mut PredictionVerdict,
        pair: [&SystemAnswers; 2],
        limit: usize,
    ) {
        let [system, rival] = pair;
        let favouring = |better: &SystemAnswers, worse: &SystemAnswers| {
            let lead = |item: usize| worse.mean_mistakes(item) - better.mean_mistakes(item);
            let mut items: Vec<usize> = (0..self.items.len())
                .filter(|&item| lead(item) > 0.0)
                .collect();
            items.sort_by(|&a, &b| lead(b).total_cmp(&lead(a)));
            let examples = items.iter().take(limit).map(|&item| PartingExample {
                line: self.items[item].line,
                text: self.items[item].text.clone(),
                gold: self.items[item].gold.clone(),
                system_answer: system.commonest_answer(item),
                rival_answer: rival.commonest_answer(item),
                better: better.name.clone(),
            });
            (items.len(), examples.collect::<Vec<_>>())
        };
        let (wins, won) = favouring(system, rival);
        let (losses, lost) = favouring(rival, system);
        verdict.system_better_on = wins;
        verdict.rival_better_on = losses;
        verdict.examples = [won, lost].concat();
    }
}

impl SystemAnswers {
    /// What was missed and what was wrongly found, in the mean run.
    fn mean_mistakes(&self, item: usize) -> f64 {
        let counts = self.runs.iter().map(|run| run[item].counts);
        let mistakes: u64 = counts
            .map(|counts| counts.gold + counts.found - 2 * counts.correct)
            .sum();
        mistakes as f64 / self.runs.len() as f64
    }

    fn commonest_answer(&self, item: usize) -> String {
        let answers = || self.runs.iter().map(|run| &run[item].text);
        let commonest = answers()
            .rev()
            .max_by_key(|answer| answers().filter(|other| other == answer).count());
        commonest.cloned().unwrap_or_default()
    }
}

impl SystemScore {
    fn new(system: &SystemAnswers, runs: &[Vec<Counts>]) -> Self {
        let scores: Vec<f64> = runs.iter().map(|run| f1(run).unwrap_or_default()).collect();
        Self {
            name: system.name.clone(),
            score: Summary::of(&scores).map_or(0.0, |summary| rounded(summary.mean)),
            runs: scores.into_iter().map(rounded).collect(),
        }
    }
}

impl PredictionVerdict {
    fn new([system, rival]: [&SystemAnswers; 2], test: &SystemTest, p: f64, tests: usize) -> Self {
        let difference = test.estimate.difference;
        let (verdict, winner) = match p < ALPHA {
            true if difference > 0.0 => ("better", Some(system)),
            true => ("worse", Some(rival)),
            false => ("no clear difference", None),
        };
        let interval = test.estimate.interval();
        Self {
            system: system.name.clone(),
            rival: rival.name.clone(),
            winner: winner.map(|winner| winner.name.clone()),
            verdict,
            difference: rounded(difference),
            low: rounded(interval.low),
            high: rounded(interval.high),
            p,
            uncorrected_p: test.p,
            test: if test.is_exact { "mcnemar" } else { "t" },
            least_detectable: rounded(test.least_detectable(tests)),
            system_better_on: 0,
            rival_better_on: 0,
            examples: Vec::new(),
        }
    }
}
