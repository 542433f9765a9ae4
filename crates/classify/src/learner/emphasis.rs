//! Which features are regularised least.
//!
//! A few classes with many rows each are best told apart by their telling words. Many classes with few
//! rows each lean on the word vectors. The held-out rows choose between the two. The numbers were
//! chosen by cross-validation on TREC, SST-2 and Banking77, and on CLINC150's development set.

use phrasemark_runtime::internal::classifier::{POOLS, TextsKind};

use super::design::Design;
use super::svm::Priors;
use super::targets::Targets;

/// A term's labels are smoothed towards those of all rows, with the weight of this many rows.
const SMOOTHING: f32 = 2.0;
/// With almost every row in one class, any term would otherwise seem telling.
const MIN_ENTROPY: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Emphasis {
    /// The terms whose rows lean to few labels, much as in NBSVM (Wang and Manning 2012).
    TellingTerms,
    /// The pooled word vectors.
    Vectors,
    /// No feature is favoured.
    Even,
}

impl Emphasis {
    /// Those that are worth trying with a design. The first stands where nothing can be held out.
    pub fn choices(design: &Design) -> &'static [Self] {
        match design.encoder.kind {
            TextsKind::Single => &[Self::Vectors, Self::TellingTerms],
            _ => &[Self::Even],
        }
    }

    /// The priors of a fit to these rows.
    pub fn priors(self, design: &Design, targets: &Targets, rows: &[usize]) -> Priors {
        let of_pools = |priors: [f32; POOLS]| {
            let of_table = |dim: usize| {
                priors
                    .into_iter()
                    .flat_map(move |prior| std::iter::repeat_n(prior, dim))
            };
            design
                .encoder
                .vectors
                .iter()
                .flat_map(|table| of_table(table.dim()))
                .collect()
        };
        match self {
            Self::TellingTerms => Priors {
                terms: leans(design, targets, rows)
                    .into_iter()
                    .map(|lean| 0.5 + 5.0 * lean)
                    .collect(),
                columns: of_pools([0.25, 0.05, 0.12]),
            },
            Self::Vectors => Priors {
                terms: vec![0.8; design.terms.len()],
                columns: of_pools([2.0, 1.6, 0.16]),
            },
            Self::Even => Priors {
                terms: vec![1.0; design.terms.len()],
                columns: vec![1.0; design.encoder.width()],
            },
        }
    }
}

/// How far each term's rows lean to few labels, from 0 to 1. It is the Kullback-Leibler divergence of
/// their smoothed labels from those of all rows, as a share of the labels' entropy.
pub(super) fn leans(design: &Design, targets: &Targets, rows: &[usize]) -> Vec<f32> {
    let mut rows_of_label = vec![Vec::new(); targets.labels.len()];
    for &row in rows {
        for &label in &targets.rows[row] {
            rows_of_label[label].push(row);
        }
    }
    let all_rows: usize = rows_of_label.iter().map(Vec::len).sum();
    let terms_of = |row: usize| design.rows[row].terms.iter().map(|term| term.row as usize);
    let mut totals = vec![SMOOTHING; design.terms.len()];
    for term in rows_of_label
        .iter()
        .flatten()
        .flat_map(|&row| terms_of(row))
    {
        totals[term] += 1.0;
    }

    // The divergence is the mean of r ln r, where r is a label's probability given the term over its
    // share of all rows. It starts as if the term had no label, and is put right for each that it has.
    let part = |ratio: f32| ratio * ratio.ln();
    let mut divergences: Vec<f32> = totals.iter().map(|total| part(SMOOTHING / total)).collect();
    let mut entropy = 0.0;
    let mut counts = vec![0.0_f32; totals.len()];
    for label_rows in rows_of_label.iter().filter(|rows| !rows.is_empty()) {
        let share = label_rows.len() as f32 / all_rows as f32;
        entropy -= part(share);
        let occurrences = || label_rows.iter().flat_map(|&row| terms_of(row));
        for term in occurrences() {
            counts[term] += 1.0;
        }
        for term in occurrences() {
            let count = std::mem::take(&mut counts[term]);
            if count > 0.0 {
                let ratio = (SMOOTHING + count / share) / totals[term];
                divergences[term] += share * (part(ratio) - part(SMOOTHING / totals[term]));
            }
        }
    }
    let lean = |divergence: f32| (divergence / f32::max(entropy, MIN_ENTROPY)).clamp(0.0, 1.0);
    divergences.into_iter().map(lean).collect()
}
