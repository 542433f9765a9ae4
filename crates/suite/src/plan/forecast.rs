//! What a run lacks, and roughly how long it will take, before it starts.

use std::fmt;

use phrasemark_io::{Error, Result};
use phrasemark_report::Task;

use super::graph::nodes;
use super::job::PlannedWork;
use crate::data::Store;
use crate::profile::Profile;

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
    #[serde(skip)]
    profile: String,
    #[serde(skip)]
    threads: usize,
}

impl Forecast {
    /// Looks at a profile's files, but reads and fetches none.
    pub fn of(profile: &Profile, only: &[Task], store: &Store) -> Result<Self> {
        let mut missing = Vec::new();
        for data in profile.data() {
            if !data.is_listed() && !data.is_present() {
                missing.push(data.0.display().to_string());
            }
        }
        let mut trainings = 0;
        let mut taggers = 0;
        let mut core_seconds = 0.0;
        for node in nodes(profile, only, store)? {
            core_seconds += node.cost.seconds;
            match node.work {
                PlannedWork::Vectors(_) => trainings += 1,
                PlannedWork::Part { .. } | PlannedWork::Tagger(_) => taggers += 1,
                _ => {}
            }
        }
        let threads = rayon::current_num_threads();
        Ok(Self {
            missing,
            trainings,
            taggers,
            seconds: (core_seconds / threads as f64) as u64,
            profile: profile.name().into(),
            threads,
        })
    }

    /// An error that lists the missing files, if there are any.
    pub fn check_files(&self) -> Result<()> {
        if self.missing.is_empty() {
            return Ok(());
        }
        let problem = format!(
            "needs files that are missing; put them there, or name yours with --corpus or --set:\n  {}",
            self.missing.join("\n  ")
        );
        Err(Error::in_file(&self.profile, problem))
    }
}

impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const HOUR: u64 = 3600;
        const DAY: u64 = 24 * HOUR;
        let seconds = self.seconds;
        let time = if seconds < 90 {
            "a minute or less".into()
        } else if seconds < 2 * HOUR {
            format!("about {} minutes", seconds.div_ceil(60))
        } else if seconds < 2 * DAY {
            format!("about {} hours", seconds / HOUR)
        } else {
            format!("about {} days", seconds / DAY)
        };
        if self.trainings > 0 {
            write!(f, "{} tables of vectors and ", self.trainings)?;
        }
        write!(
            f,
            "{} taggers: {time} on {} threads, less what is cached",
            self.taggers, self.threads
        )
    }
}
