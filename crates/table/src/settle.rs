//! Chooses a layout: proposes each one that a sample allows, and keeps the one that the caller
//! scores highest.

use phrasemark_io::internal::excerpt;
use phrasemark_io::{Error, Result};

use crate::candidate::{Candidate, Fit};
use crate::choices::{Choices, Header};
use crate::layout::Layout;
use crate::row::Row;
use crate::sample::Sample;
use crate::separator::Separator;
use crate::split::{Split, possible_separators};

/// The layout that was chosen.
#[derive(Clone, Debug)]
pub struct Settled<T> {
    /// The layout.
    pub layout: Layout,
    /// What the caller found under it.
    pub columns: T,
}

impl Sample {
    /// Chooses the layout that `judge` scores highest. An error from `judge` says why a candidate
    /// does not fit.
    ///
    /// On a tie the plainer layout wins: the earlier of `choices`, the likelier meaning of quotes,
    /// no title and no header. But a tie between two separators that give different cells is an
    /// error, which names both.
    pub fn settle<T>(
        &self,
        choices: &Choices,
        judge: impl FnMut(&Candidate) -> Result<Fit<T>>,
    ) -> Result<Settled<T>> {
        let mut search = Search {
            sample: self,
            choices,
            judge,
            rejection: None,
        };
        let mut accepted = Vec::new();
        for separator in possible_separators(self, choices) {
            if let Some(best) = search.best_with(&separator) {
                accepted.push(best);
            }
        }

        let top_score = accepted.iter().map(|best| best.fit.score).max();
        accepted.retain(|best| Some(best.fit.score) == top_score);
        let mut winners = accepted.into_iter();
        let Some(chosen) = winners.next() else {
            return Err(match search.rejection {
                Some(rejection) => rejection.error,
                None => Error::Internal("a table was given no layout to try".into()),
            });
        };
        for rival in winners {
            chosen.check_agrees_with(&rival, choices.separator_flag)?;
        }
        Ok(Settled {
            layout: chosen.layout,
            columns: chosen.fit.columns,
        })
    }
}

/// Tries candidates, and remembers why the likeliest was rejected.
struct Search<'a, J> {
    sample: &'a Sample,
    choices: &'a Choices,
    judge: J,
    /// The error to report if every candidate is rejected.
    rejection: Option<Rejection>,
}

impl<T, J: FnMut(&Candidate) -> Result<Fit<T>>> Search<'_, J> {
    /// The first of the highest-scoring candidates with one separator.
    fn best_with(&mut self, separator: &Separator) -> Option<Accepted<T>> {
        let mut splits = Vec::new();
        for &comments in &self.choices.comments {
            match Split::by_quoting(self.sample, separator, comments, self.choices) {
                Ok(more) => splits.extend(more),
                Err(error) => self.reject(error, 0),
            }
        }
        let mut best = None;
        for split in splits {
            self.try_titles_and_headers(split, &mut best);
        }
        best
    }

    fn try_titles_and_headers(&mut self, mut split: Split, best: &mut Option<Accepted<T>>) {
        let headers = match self.choices.overrides.header {
            Some(header) => vec![header],
            None => vec![Header::Absent, Header::Present],
        };
        let regularity = split.regularity();
        for title_end in split.possible_title_ends() {
            for &header in &headers {
                split.set_title_and_header(title_end, header);
                let candidate = split.as_candidate();
                match (self.judge)(&candidate) {
                    Ok(fit) if best.as_ref().is_none_or(|best| fit.score > best.fit.score) => {
                        *best = Some(Accepted::new(&candidate, fit));
                    }
                    Ok(_) => {}
                    Err(error) => self.reject(error, regularity),
                }
            }
        }
    }

    fn reject(&mut self, error: Error, regularity: usize) {
        let line = match &error {
            Error::Input { line, .. } => line.unwrap_or(0),
            _ => 0,
        };
        let rank = Rank { regularity, line };
        if self.rejection.as_ref().is_none_or(|kept| rank > kept.rank) {
            self.rejection = Some(Rejection { error, rank });
        }
    }
}

struct Rejection {
    error: Error,
    rank: Rank,
}

/// Prefers the split that looks most like a table, and then the candidate that got furthest.
#[derive(PartialEq, PartialOrd)]
struct Rank {
    regularity: usize,
    line: u64,
}

/// A candidate that the caller accepted.
struct Accepted<T> {
    layout: Layout,
    fit: Fit<T>,
    data: Vec<Row>,
}

impl<T> Accepted<T> {
    fn new(candidate: &Candidate, fit: Fit<T>) -> Self {
        Self {
            layout: candidate.layout.clone(),
            fit,
            data: candidate.data().cloned().collect(),
        }
    }

    /// Fails if a rival with the same score reads the sample differently.
    fn check_agrees_with(&self, rival: &Self, flag: &str) -> Result<()> {
        let Some(row) = self.first_difference(rival) else {
            return Ok(());
        };
        let ours = &self.layout.separator;
        let theirs = &rival.layout.separator;
        let problem = format!(
            "{} can be read as {} or as {}; choose with `{flag} {ours}` or `{flag} {theirs}`",
            excerpt(&row.text),
            ours.describe(),
            theirs.describe(),
        );
        Err(self.layout.error(row, problem))
    }

    /// The first row that `other` splits into other cells, or that only one of the two takes for
    /// data.
    fn first_difference<'a>(&'a self, other: &'a Self) -> Option<&'a Row> {
        for (ours, theirs) in self.data.iter().zip(&other.data) {
            let our_cells = ours.cells().take(ours.filled_len());
            let their_cells = theirs.cells().take(theirs.filled_len());
            if !our_cells.eq(their_cells) {
                return Some(ours);
            }
        }
        let shared = self.data.len().min(other.data.len());
        self.data.get(shared).or(other.data.get(shared))
    }
}
