//! Trains a profile's systems, scores them and writes the report.

use std::path::{Path, PathBuf};
use std::time::Instant;

use phrasemark_corpus::Format;
use phrasemark_io::{Error, Result};
use phrasemark_report::Task;

use super::changes::{Changes, ProfileChoice};
use super::checks::Requirement;
use super::environment::Environment;
use super::scores::{Scores, check_report};
use super::task_options::TaskOptions;
use crate::plan::Forecast;
use crate::profile::Profile;
use crate::run::{Damage, Suite};

/// Where the whole default profile's report goes. It is the published one.
const PUBLISHED_FOLDER: &str = "reports";
/// The profile of a newcomer's first command.
const FIRST_RUN_PROFILE: &str = "quick";
/// The profile that needs no download.
const FALLBACK_PROFILE: &str = "sample";

/// A profile, with any text, test sets and settings of the user's in place of its own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Experiment {
    /// The profile.
    pub profile: ProfileChoice,
    /// The tasks to run. The default is all of the profile's.
    pub only: Vec<Task>,
    /// Text to train on, in place of the profile's.
    pub corpus: Vec<PathBuf>,
    /// The markup of `corpus`. By default it is detected for each document.
    pub format: Option<Format>,
    /// The field that holds the text, if `corpus` is JSON Lines.
    pub text_field: Option<String>,
    /// Lists of phrases to mark in the text.
    pub phrases: Vec<PathBuf>,
    /// Test sets and settings in place of the profile's.
    pub options: TaskOptions,
}

impl Experiment {
    fn changes(&self) -> Result<Changes> {
        let own_text = Requirement {
            description: "--corpus",
            is_met: !self.corpus.is_empty(),
        };
        own_text.check("--format", self.format)?;
        own_text.check("--text-field", self.text_field.as_ref())?;

        let mut changes = Changes::default();
        if own_text.is_met {
            changes.set("corpus.text", &self.corpus)?;
            // The profile's markup and its dropping of repeats suit its own corpus, not the user's.
            changes.set("corpus.format", self.format.unwrap_or_default())?;
            changes.set("corpus.text_field", &self.text_field)?;
            changes.set("corpus.drop_repeats", false)?;
        }
        if !self.phrases.is_empty() {
            changes.set("corpus.phrase_lists", &self.phrases)?;
        }
        self.options.add_to(&mut changes)?;
        Ok(changes)
    }

    pub(super) fn load(&self, environment: &Environment) -> Result<Profile> {
        self.profile.load(&self.changes()?, environment)
    }

    /// Whether it has the profile's own data and settings.
    fn is_unchanged(&self) -> Result<bool> {
        Ok(self.changes()?.is_empty() && self.profile.set.is_empty())
    }
}

/// A request to train a profile's systems, score them over many seeds, and write a report.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reproduce {
    /// What to run.
    pub experiment: Experiment,
    /// The report's folder. The default is `reports` for the whole default profile, else `runs/PROFILE`.
    pub out: Option<PathBuf>,
    /// Fail if real data cannot be fetched. Otherwise the default profile and `quick`, if they are
    /// unchanged, fall back to the built-in sample with a warning.
    pub strict: bool,
    /// A fault to put in on purpose, to see the ranges catch it.
    pub damage: Option<Damage>,
}

impl Reproduce {
    /// Says which files are missing and roughly how long the run would take. Nothing is fetched.
    pub fn forecast(&self, environment: &Environment) -> Result<Forecast> {
        environment.install(|| {
            let store = environment.store()?;
            let profile = self.experiment.load(environment)?;
            Forecast::of(&profile, &self.experiment.only, &store)
        })
    }

    /// Runs the experiment. Steps that are in the cache are not run again.
    pub fn run(&self, environment: &Environment) -> Result<Scores> {
        environment.install(|| {
            let profile = self.experiment.load(environment)?;
            match self.run_profile(&profile, environment) {
                Err(Error::Unavailable(why)) if self.may_fall_back()? => {
                    log::warn!(
                        "{why}.\nRunning the built-in sample instead. \
                         Its text is made up, so its scores are NOT EVIDENCE."
                    );
                    let sample = Profile::load(FALLBACK_PROFILE, &[], environment.assets())?;
                    self.run_profile(&sample, environment)
                }
                outcome => outcome,
            }
        })
    }

    fn run_profile(&self, profile: &Profile, environment: &Environment) -> Result<Scores> {
        let start = Instant::now();
        let store = environment.store()?;
        let only = &self.experiment.only;
        let forecast = Forecast::of(profile, only, &store)?;
        forecast.check_files()?;
        let folder = self.folder(profile)?;
        check_report(&profile.inputs(), &folder, environment)?;
        // Nothing is logged before the check, since standard error may be a file in the folder.
        log::info!("{forecast}");

        let suite = Suite::new(&store, environment.simd(), environment.observer());
        let scores = Scores {
            results: suite.reproduce(profile, only, self.damage)?,
            timings: suite.timings(),
            report: Some(folder),
        };
        scores.publish(start, environment)?;
        Ok(scores)
    }

    fn may_fall_back(&self) -> Result<bool> {
        let name = self.experiment.profile.name.as_deref();
        let is_first_run = name.is_none_or(|name| name == FIRST_RUN_PROFILE);
        Ok(!self.strict && is_first_run && self.experiment.is_unchanged()?)
    }

    fn folder(&self, profile: &Profile) -> Result<PathBuf> {
        if let Some(folder) = &self.out {
            return Ok(folder.clone());
        }
        let is_published_run = self.experiment.profile.name() == ProfileChoice::DEFAULT
            && self.experiment.is_unchanged()?
            && self.experiment.only.is_empty()
            && self.damage.is_none()
            && profile.is_evidence();
        if is_published_run {
            Ok(PUBLISHED_FOLDER.into())
        } else {
            Ok(run_folder(profile))
        }
    }
}

/// Where the report of any run but the published one goes by default.
pub(super) fn run_folder(profile: &Profile) -> PathBuf {
    Path::new("runs").join(profile.name())
}
