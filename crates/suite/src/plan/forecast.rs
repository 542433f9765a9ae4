//! What a run lacks, and roughly how long it will take, before it starts.

use std::fmt;

use phrasemark_io::{Error, Result};
use phrasemark_report::Task;

use super::graph::{Work, nodes};
use crate::{Profile, Store};

/// A look ahead at a run from an empty cache.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// Paths that the profile names, and that are not there.
    pub missing: Vec<String>,
    /// Tables of vectors to train.
    pub trainings: usize,
    /// Taggers to train.
    pub taggers: usize,
    /// Wall time on the current pool, to within a factor of two or so.
    pub seconds: u64,
}

impl Forecast {
    /// Looks at a profile's files, but reads and fetches none.
    pub fn of(profile: &Profile, only: &[Task], store: &Store) -> Result<Self> {
        let absent = profile
            .data()
            .into_iter()
            .filter(|data| !data.is_listed() && !data.is_present());
        let nodes = nodes(profile, only, store)?;
        let seconds = nodes.iter().map(|node| node.cost.seconds).sum::<f64>()
            / rayon::current_num_threads() as f64;
        Ok(Self {
            missing: absent.map(|data| data.0.display().to_string()).collect(),
            trainings: nodes
                .iter()
                .filter(|node| matches!(node.work, Work::Vectors(_)))
                .count(),
            taggers: nodes
                .iter()
                .filter(|node| matches!(node.work, Work::Part(..)))
                .count(),
            seconds: seconds as u64,
        })
    }

    /// An error if any file of the profile `name` is missing.
    #[doc(hidden)]
    pub fn refuse_missing(&self, name: &str) -> Result<()> {
        if self.missing.is_empty() {
            return Ok(());
        }
        let remedy = "put them there, or name yours with --corpus or --set";
        Err(Error::in_file(
            name,
            format!(
                "needs files that are missing; {remedy}:\n  {}",
                self.missing.join("\n  ")
            ),
        ))
    }
}

impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = match self.seconds {
            0..90 => "a minute or less".into(),
            seconds @ 90..7200 => format!("about {} minutes", seconds.div_ceil(60)),
            seconds @ 7200..172_800 => format!("about {} hours", seconds / 3600),
            seconds => format!("about {} days", seconds / 86_400),
        };
        let Self {
            trainings, taggers, ..
        } = self;
        write!(
            f,
            "{trainings} tables of vectors and {taggers} taggers: {time} on {} threads, less what is cached",
            rayon::current_num_threads()
        )
    }
}
