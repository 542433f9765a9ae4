//! Is the difference between two systems more than noise?
//!
//! Noise comes from the vectors' seed, the task's seed and the choice of test documents. Runs are
//! paired by vector seed and by document, and the variance is that of a two-way random design:
//! documents, plus seeds, less their interaction, which both of those hold. The task's seed is
//! nested in the vectors', so it is part of the seeds' share. Between two single files of vectors,
//! runs are paired by the task's seed, and a task that has none leaves only the documents.

mod classic;
mod simulation;

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

pub(crate) use self::classic::{equal_proportions, holm};
pub(crate) use self::simulation::Calibration;
use crate::tally::score;
use crate::{Key, Results, Run};

/// The differences between two systems' scores.
#[derive(Clone, Debug)]
pub(crate) struct Paired {
    /// On the whole test set, for each vector seed.
    totals: Vec<f64>,
    /// For each vector seed, each document's pull on its total. Each list sums to 0.
    pulls: Vec<Vec<f64>>,
}

/// The three sources of variance of the mean difference.
struct Variances {
    seeds: f64,
    documents: f64,
    interaction: f64,
}

/// A mean difference, and how sure it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub difference: f64,
    error: f64,
    freedom: f64,
}

/// A system's mean score over its runs that answer to `seeds`, and the linear share of each document in it.
fn of_seed(results: &Results, key: &Key, seeds: &[Run]) -> Option<(f64, Vec<f64>)> {
    let (row, tally) = (results.row(key)?, results.tally(key)?);
    // A baseline or a lone file has no vector seed, and stands against every one.
    let answers = |own: Run, other: &Run| match own.vector_seed {
        Some(_) => own.vector_seed == other.vector_seed,
        None => own.task_seed.is_none() || own.task_seed == other.task_seed,
    };
    let runs: Vec<usize> = (0..row.runs.len())
        .filter(|run| seeds.iter().any(|other| answers(row.runs[*run], other)))
        .collect();
    let (mut total, mut pulls) = (0.0, vec![0.0; tally.run(*runs.first()?).count()]);
    for &run in &runs {
        let (value, both) = (
            score(tally.run(run))?,
            tally
                .run(run)
                .map(|[gold, found, _]| (gold + found) as f64)
                .sum::<f64>(),
        );
        total += value / runs.len() as f64;
        for (pull, [gold, found, correct]) in pulls.iter_mut().zip(tally.run(run)) {
            *pull +=
                (200.0 * correct as f64 - value * (gold + found) as f64) / both / runs.len() as f64;
        }
    }
    Some((total, pulls))
}

impl Paired {
    /// `ours` less `theirs`. `None` without two documents, or if trained vectors share only one seed.
    pub fn of(results: &Results, ours: &Key, theirs: &Key) -> Option<Self> {
        let rows = [results.row(ours)?, results.row(theirs)?];
        let seeded = rows
            .into_iter()
            .find(|row| row.runs.iter().any(|run| run.vector_seed.is_some()));
        let mut runs = seeded.unwrap_or(rows[0]).runs.clone();
        runs.sort();
        let seeds = runs.chunk_by(|a, b| a.vector_seed.is_some() && a.vector_seed == b.vector_seed);
        let difference = |seed| {
            let (a, b) = (
                of_seed(results, ours, seed)?,
                of_seed(results, theirs, seed)?,
            );
            (a.1.len() == b.1.len() && a.1.len() > 1).then(|| {
                (
                    a.0 - b.0,
                    a.1.iter()
                        .zip(b.1)
                        .map(|(a, b)| a - b)
                        .collect::<Vec<f64>>(),
                )
            })
        };
        let (totals, pulls): (Vec<_>, _) = seeds.filter_map(difference).unzip();
        (totals.len() > usize::from(seeded.is_some())).then_some(Self { totals, pulls })
    }

    pub fn seeds(&self) -> usize {
        self.totals.len()
    }

    pub fn documents(&self) -> usize {
        self.pulls[0].len()
    }

    fn mean_pull(&self, document: usize) -> f64 {
        self.pulls.iter().map(|pulls| pulls[document]).sum::<f64>() / self.seeds() as f64
    }

    fn variances(&self) -> Variances {
        let (seeds, documents) = (self.seeds() as f64, self.documents() as f64);
        let (mut between, mut within) = (0.0, 0.0);
        for document in 0..self.documents() {
            let mean = self.mean_pull(document);
            between += mean * mean;
            within += self
                .pulls
                .iter()
                .map(|pulls| (pulls[document] - mean).powi(2))
                .sum::<f64>();
        }
        let unbiased = documents / (documents - 1.0);
        if self.seeds() == 1 {
            return Variances {
                seeds: 0.0,
                documents: unbiased * between,
                interaction: 0.0,
            };
        }
        Variances {
            seeds: self.totals.iter().variance() / seeds,
            documents: unbiased * between,
            interaction: unbiased * within / (seeds * (seeds - 1.0)),
        }
    }

    pub fn estimate(&self) -> Estimate {
        let Variances {
            seeds,
            documents,
            interaction,
        } = self.variances();
        // A few seeds can make the sum too small by chance, even negative. In simulation this floor
        // keeps false alarms nearest 5%; holding the seeds' own share at 0 takes them down to 2%.
        let variance = (documents + seeds - interaction).max(documents.max(seeds) / 2.0);
        let fewest = (if self.seeds() > 1 {
            self.seeds()
        } else {
            self.documents()
        } - 1) as f64;
        // Satterthwaite's degrees of freedom.
        let freedom = variance.powi(2)
            / (seeds.powi(2) / fewest + documents.powi(2) / (self.documents() - 1) as f64);
        Estimate {
            difference: self.totals.iter().mean(),
            error: variance.sqrt(),
            freedom: freedom.max(fewest.min((self.documents() - 1) as f64)),
        }
    }
}

/// The point of Student's t that leaves `level` in its two tails.
fn critical(freedom: f64, level: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom).map_or(f64::INFINITY, |t| t.inverse_cdf(1.0 - level / 2.0))
}

impl Estimate {
    /// The 95% interval.
    pub fn interval(self) -> [f64; 2] {
        let reach = critical(self.freedom, 0.05) * self.error;
        [self.difference - reach, self.difference + reach]
    }

    /// Two-sided.
    pub fn p(self) -> f64 {
        if self.difference == 0.0 {
            return 1.0;
        }
        StudentsT::new(0.0, 1.0, self.freedom)
            .map_or(1.0, |t| 2.0 * t.sf(self.difference.abs() / self.error))
    }
}

#[cfg(test)]
mod tests;
