//! Turns the solver's weights into those of a stored classifier, within a size.

use phrasemark_runtime::internal::classifier::{Entry, Vocabulary, Weights};

use super::design::Design;
use super::fitting::Lane;
use super::svm::Solution;
use super::vocabulary::{Term, TermKind, index};

/// A term takes three bytes in the index, four for its IDF and four for the start of its entries.
const TERM_BYTES: usize = 11;
const ENTRY_BYTES: usize = 4;
/// A weight below this moves no margin by as much as a thousandth.
const MIN_WEIGHT: f32 = 1e-3;

/// A term's weight for one output.
#[derive(Clone, Copy)]
struct TermWeight {
    term: u32,
    output: u16,
    weight: f32,
    /// About how much the margins of new texts change without it.
    importance: f32,
}

/// The weights of some outputs.
#[derive(Default)]
pub(super) struct Fitted {
    terms: Vec<TermWeight>,
    /// For each output, a weight for each dense column.
    columns: Vec<f32>,
    biases: Vec<f32>,
    /// Whether any fit stopped short of its tolerance.
    pub is_unconverged: bool,
}

impl Fitted {
    /// Takes a solution's lanes. Each word gets the weights of its character n-grams added to its own.
    pub fn new(design: &Design, lanes: &[Lane], solution: &Solution) -> Self {
        let mut fitted = Self {
            is_unconverged: !solution.has_converged,
            ..Self::default()
        };
        for (row, term) in design.terms.iter().enumerate() {
            // An n-gram now serves only the words that training never saw, and those are rare.
            let uses = if term.kind == TermKind::Spelling {
                0.1
            } else {
                term.rows as f32
            };
            let reach = design.encoder.vocabulary.idfs[row] * uses.sqrt();
            for (index, lane) in lanes.iter().enumerate() {
                let ngrams = design.spellings[row].iter();
                let spelt: f32 = ngrams
                    .map(|ngram| ngram.value * solution.terms[ngram.row as usize].0[index])
                    .sum();
                let weight = solution.terms[row].0[index] + spelt;
                if weight.abs() >= MIN_WEIGHT {
                    fitted.terms.push(TermWeight {
                        term: row as u32,
                        output: lane.output as u16,
                        weight,
                        importance: weight.abs() * reach,
                    });
                }
            }
        }
        for index in 0..lanes.len() {
            fitted
                .columns
                .extend(solution.columns.iter().map(|weights| weights.0[index]));
            fitted.biases.push(solution.biases.0[index]);
        }
        fitted
    }

    /// Joins the weights of outputs that are in order.
    pub fn join(parts: Vec<Self>) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.terms.extend(part.terms);
            all.columns.extend(part.columns);
            all.biases.extend(part.biases);
            all.is_unconverged |= part.is_unconverged;
        }
        all
    }

    /// The stored weights with no terms, whose size is that of all but the terms.
    pub fn without_terms(&self, rows: usize) -> (Vocabulary, Weights) {
        let weights = Weights {
            starts: vec![0],
            entries: Vec::new(),
            step: 0.0,
            columns: self.columns.clone(),
            biases: self.biases.clone(),
        };
        (index(&[], rows).0, weights)
    }

    /// Keeps the most important of the terms' weights that fit in `bytes`. `terms` are those of the
    /// design, which had `rows` training rows.
    pub fn prune(mut self, terms: &[Term], rows: usize, bytes: usize) -> (Vocabulary, Weights) {
        let (_, mut weights) = self.without_terms(rows);
        self.terms.sort_unstable_by(|a, b| {
            let place = |weight: &TermWeight| (weight.term, weight.output);
            b.importance
                .total_cmp(&a.importance)
                .then(place(a).cmp(&place(b)))
        });
        let largest = self
            .terms
            .iter()
            .map(|term| term.weight.abs())
            .fold(MIN_WEIGHT, f32::max);
        weights.step = largest / f32::from(i16::MAX);

        let mut entries: Vec<Vec<Entry>> = vec![Vec::new(); terms.len()];
        let mut kept = Vec::new();
        let mut used = 0;
        for TermWeight {
            term,
            output,
            weight,
            ..
        } in self.terms
        {
            let row = &mut entries[term as usize];
            used += ENTRY_BYTES + if row.is_empty() { TERM_BYTES } else { 0 };
            if used > bytes {
                break;
            }
            if row.is_empty() {
                kept.push(term as usize);
            }
            row.push(Entry {
                output,
                level: (weight / weights.step).round() as i16,
            });
        }

        let kept_terms: Vec<&Term> = kept.iter().map(|&term| &terms[term]).collect();
        let (vocabulary, positions) = index(&kept_terms, rows);
        for position in positions {
            let row = &mut entries[kept[position]];
            row.sort_unstable_by_key(|entry| entry.output);
            weights.entries.append(row);
            weights.starts.push(weights.entries.len() as u32);
        }
        (vocabulary, weights)
    }
}
