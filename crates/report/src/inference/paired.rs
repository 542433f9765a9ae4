//! The paired test over seeds and test documents.
//!
//! Noise comes from the vectors' seed, the task's seed and the choice of test documents. Runs are
//! paired by vector seed and by document, and the variance is that of a two-way random design:
//! documents, plus seeds, less their interaction, which both of those hold. The task's seed is
//! nested in the vectors', so it is part of the seeds' share. Between two single files of vectors,
//! runs are paired by the task's seed, and a task that has none leaves only the documents.

use statrs::statistics::Statistics;

use super::estimate::Estimate;
use crate::results::Results;
use crate::row::{Key, Row, Run};
use crate::tally::{Counts, f1};

/// One seed's score, or the difference between two systems' scores at one seed.
#[derive(Clone, Debug)]
pub(super) struct SeedScore {
    /// The value on the whole test set.
    pub total: f64,
    /// Each document's influence on the total, by a linear approximation. These sum to 0.
    pub influences: Vec<f64>,
}

/// The differences between two systems' scores, for one seed or more and two documents or more.
#[derive(Clone, Debug)]
pub(crate) struct Paired {
    pub(super) differences: Vec<SeedScore>,
}

/// The three sources of variance of the mean difference.
pub(super) struct Variances {
    pub seeds: f64,
    pub documents: f64,
    pub interaction: f64,
}

impl Paired {
    /// The row `ours` less the row `theirs`.
    ///
    /// Returns `None` without two documents, or if trained vectors share only one seed.
    pub fn of(results: &Results, ours: &Key, theirs: &Key) -> Option<Self> {
        let our_row = results.row(ours)?;
        let their_row = results.row(theirs)?;
        let seeded_row = [our_row, their_row]
            .into_iter()
            .find(|row| row.runs.iter().any(|run| run.vector_seed.is_some()));
        let mut runs = seeded_row.unwrap_or(our_row).runs.clone();
        runs.sort();

        let mut differences = Vec::new();
        for seed in runs.chunk_by(|a, b| a.vector_seed.is_some() && a.vector_seed == b.vector_seed)
        {
            if let Some(ours) = SeedScore::of(results, our_row, seed)
                && let Some(theirs) = SeedScore::of(results, their_row, seed)
                && let Some(difference) = ours.minus(&theirs)
            {
                differences.push(difference);
            }
        }
        let min_seeds = if seeded_row.is_some() { 2 } else { 1 };
        (differences.len() >= min_seeds).then_some(Self { differences })
    }

    /// How much larger these differences are than another comparison's on the same documents.
    pub fn minus(&self, other: &Self) -> Option<Self> {
        let pairs = self.differences.iter().zip(&other.differences);
        let differences = pairs
            .map(|(ours, theirs)| ours.minus(theirs))
            .collect::<Option<_>>()?;
        Some(Self { differences })
    }

    pub fn seeds(&self) -> usize {
        self.differences.len()
    }

    pub fn documents(&self) -> usize {
        self.differences[0].influences.len()
    }

    pub fn estimate(&self) -> Estimate {
        let Variances {
            seeds,
            documents,
            interaction,
        } = self.variances();
        // A few seeds can make the sum too small by chance, even negative. In simulation this floor
        // keeps false alarms nearest 5%; holding the seeds' own share at 0 takes them down to 2%.
        let floor = documents.max(seeds) / 2.0;
        let variance = (documents + seeds - interaction).max(floor);

        let document_freedom = (self.documents() - 1) as f64;
        let seed_freedom = if self.seeds() > 1 {
            (self.seeds() - 1) as f64
        } else {
            document_freedom
        };
        let satterthwaite = variance.powi(2)
            / (seeds.powi(2) / seed_freedom + documents.powi(2) / document_freedom);
        Estimate {
            difference: self.totals().mean(),
            standard_error: variance.sqrt(),
            degrees_of_freedom: satterthwaite.max(seed_freedom.min(document_freedom)),
        }
    }

    pub(super) fn variances(&self) -> Variances {
        // Sums of squares between documents, and between seeds within a document.
        let mut between = 0.0;
        let mut within = 0.0;
        for document in 0..self.documents() {
            let mean = self.mean_influence(document);
            between += mean * mean;
            within += self
                .influences(document)
                .map(|influence| (influence - mean).powi(2))
                .sum::<f64>();
        }

        let seeds = self.seeds() as f64;
        let documents = self.documents() as f64;
        let bias_correction = documents / (documents - 1.0);
        let mut variances = Variances {
            seeds: 0.0,
            documents: bias_correction * between,
            interaction: 0.0,
        };
        if self.seeds() > 1 {
            variances.seeds = self.totals().variance() / seeds;
            variances.interaction = bias_correction * within / (seeds * (seeds - 1.0));
        }
        variances
    }

    /// The mean over the seeds.
    pub(super) fn mean(&self) -> SeedScore {
        SeedScore {
            total: self.totals().mean(),
            influences: (0..self.documents())
                .map(|document| self.mean_influence(document))
                .collect(),
        }
    }

    pub(super) fn mean_influence(&self, document: usize) -> f64 {
        self.influences(document).sum::<f64>() / self.seeds() as f64
    }

    /// One document's influence at each seed.
    fn influences(&self, document: usize) -> impl Iterator<Item = f64> {
        self.differences
            .iter()
            .map(move |seed| seed.influences[document])
    }

    fn totals(&self) -> impl Iterator<Item = f64> {
        self.differences.iter().map(|seed| seed.total)
    }
}

impl SeedScore {
    /// One run's F1. With no gold items and no predictions, it is 0.
    pub fn of_run(documents: &[Counts]) -> Self {
        let total = f1(documents).unwrap_or_default();
        let denominator: f64 = documents.iter().map(|counts| counts.denominator()).sum();
        let influence = |counts: &Counts| {
            let residual = 200.0 * counts.correct as f64 - total * counts.denominator();
            residual / denominator.max(1.0)
        };
        Self {
            total,
            influences: documents.iter().map(influence).collect(),
        }
    }

    /// The mean over those runs of `row` that pair with one of the runs in `seed`.
    fn of(results: &Results, row: &Row, seed: &[Run]) -> Option<Self> {
        let tally = results.details.tally(&row.key)?;
        let mut runs = Vec::new();
        for (index, run) in row.runs.iter().enumerate() {
            if seed.iter().any(|other| pairs_with(*run, *other)) {
                runs.push(tally.documents(index));
            }
        }

        let run_count = runs.len() as f64;
        let mut total = 0.0;
        let mut influences = vec![0.0; runs.first()?.len()];
        for documents in &runs {
            total += f1(documents)? / run_count;
            for (sum, influence) in influences
                .iter_mut()
                .zip(Self::of_run(documents).influences)
            {
                *sum += influence / run_count;
            }
        }
        Some(Self { total, influences })
    }

    /// Returns `None` unless both have the same number of documents, and at least two.
    pub fn minus(&self, other: &Self) -> Option<Self> {
        let documents = self.influences.len();
        if documents < 2 || documents != other.influences.len() {
            return None;
        }
        let pairs = self.influences.iter().zip(&other.influences);
        Some(Self {
            total: self.total - other.total,
            influences: pairs.map(|(ours, theirs)| ours - theirs).collect(),
        })
    }
}

/// A baseline or a single file has no vector seed, and so pairs with every vector seed.
fn pairs_with(run: Run, other: Run) -> bool {
    match run.vector_seed {
        Some(_) => run.vector_seed == other.vector_seed,
        None => run.task_seed.is_none() || run.task_seed == other.task_seed,
    }
}
