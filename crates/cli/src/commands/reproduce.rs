//! `reproduce` and `report`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use phrasemark_corpus::Format;
use phrasemark_io::{Error, Result, write_atomically};
use phrasemark_report::{Results, Task, check_report_folder, headline, write_report};
use phrasemark_suite::{Damage, Forecast, Profile, Suite};
use serde_json::json;

use super::change;
use super::sets::OwnSets;
use crate::context::{Context, print};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark reproduce --profile quick
  phrasemark reproduce --profile quick --only ner --set ner.tagger.epochs=5
  phrasemark reproduce --corpus my-text.txt --out runs/mine")]
pub(crate) struct Reproduce {
    /// sample, quick, standard, paper, or a TOML file [default: standard]
    #[arg(long)]
    profile: Option<String>,
    /// Run only these tasks
    #[arg(long, value_name = "TASK", value_delimiter = ',')]
    only: Vec<Task>,
    /// Train on this text in place of the profile's
    #[arg(long, value_name = "PATH")]
    corpus: Vec<String>,
    /// That text's markup [default: told from each document]
    #[arg(long, requires = "corpus")]
    format: Option<Format>,
    /// The field that holds the text of JSON Lines
    #[arg(long, value_name = "NAME", requires = "corpus")]
    text_field: Option<String>,
    /// A list of phrases to mark in the text, one a line; may be repeated
    #[arg(long, value_name = "FILE")]
    phrases: Vec<String>,
    /// Change a key of the profile
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Where the report goes [default: reports for the whole standard profile, else runs/PROFILE]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Fail if real data cannot be had, and do not run the sample in its place
    #[arg(long)]
    strict: bool,
    /// Only say what is missing, and roughly how long the run would take
    #[arg(long)]
    dry_run: bool,
    /// Give each word another word's vector, to see `check` catch it
    #[arg(long)]
    shuffle_vectors: bool,
    #[command(flatten)]
    sets: OwnSets,
}

impl Reproduce {
    pub fn run(self, context: &Context) -> Result<()> {
        let start = Instant::now();
        let store = context.store()?;
        let suite = Suite::new(&store, context.options.simd, &context.terminal);
        // The markup and the repeats are the benchmark corpus's, not the user's.
        let own_text = [
            change("corpus.text", Some(&self.corpus)),
            change("corpus.format", Some(self.format.unwrap_or_default())),
            change("corpus.text_field", self.text_field.as_ref()),
            change("corpus.drop_repeats", Some(false)),
        ];
        let lists = change("corpus.phrase_lists", Some(&self.phrases).filter(|lists| !lists.is_empty()));
        let own_text = own_text.into_iter().flatten().filter(|_| !self.corpus.is_empty());
        let changes: Vec<String> = own_text.chain(lists).chain(self.sets.changes()).chain(self.set.clone()).collect();
        let name = self.profile.as_deref().unwrap_or("standard");
        let mut profile = Profile::load(name, &changes, &context.assets)?;

        let forecast = Forecast::of(&profile, &self.only, &store);
        if self.dry_run {
            context.print(&forecast, format!("{forecast}\n"))?;
        } else {
            log::info!("{forecast}");
        }
        if !forecast.missing.is_empty() {
            let remedy = "put them there, or name yours with --corpus or --set";
            return Err(Error::in_file(
                name,
                format!("needs files that are missing; {remedy}:\n  {}", forecast.missing.join("\n  ")),
            ));
        } else if self.dry_run {
            return Ok(());
        }

        let may_fall_back = !self.strict && changes.is_empty() && (self.profile.is_none() || name == "quick");
        match suite.prepare(&profile) {
            Err(Error::Unavailable(why)) if may_fall_back => {
                log::warn!(
                    "{why}.\nRunning the built-in sample instead. Its text is made up, so its scores are NOT EVIDENCE."
                );
                profile = Profile::load("sample", &[], &context.assets)?;
            }
            outcome => outcome?,
        }
        let published = name == "standard"
            && profile.is_evidence()
            && changes.is_empty()
            && self.only.is_empty()
            && !self.shuffle_vectors;
        let out = self
            .out
            .unwrap_or_else(|| if published { "reports".into() } else { Path::new("runs").join(profile.name()) });
        // A folder that cannot be written should fail the run before the work, not after.
        check_report_folder(&out)?;

        let results = suite.reproduce(&profile, &self.only, self.shuffle_vectors.then_some(Damage::ShuffledVectors))?;
        publish(&results, &out, &suite, start, context)
    }
}

/// Writes a run's report and its timings, and prints its main tables.
pub(super) fn publish(results: &Results, out: &Path, suite: &Suite, start: Instant, context: &Context) -> Result<()> {
    write_report(results, out)?;
    let timings = json!({
        "seconds": start.elapsed().as_secs(),
        "peak_memory_mib": system_field("/proc/self/status", "VmHWM").and_then(|size| Some(size.strip_suffix(" kB")?.parse::<u64>().ok()? / 1024)),
        "cpu": system_field("/proc/cpuinfo", "model name"),
        "architecture": std::env::consts::ARCH,
        "simd": context.options.simd,
        "threads": rayon::current_num_threads(),
        "steps": suite.timings(),
    });
    write_atomically(&out.join("timings.json"), format!("{timings:#}\n"))?;
    show(results, out, context)
}

/// A field of one of Linux's `name: value` files. Other systems go without.
fn system_field(file: &str, name: &str) -> Option<String> {
    let text = std::fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| Some(line.strip_prefix(name)?.split_once(':')?.1.trim().to_owned()))
}

pub(super) fn print_results(results: &Results, context: &Context) -> Result<()> {
    print(if context.options.json { results.to_json()? } else { headline(results) })
}

fn show(results: &Results, folder: &Path, context: &Context) -> Result<()> {
    print_results(results, context)?;
    log::info!("\nThe whole report is in {}", folder.display());
    Ok(())
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  phrasemark report runs/quick")]
pub(crate) struct Report {
    /// A folder that holds results.json
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Report {
    pub fn run(self, context: &Context) -> Result<()> {
        let results = Results::read(&self.folder.join("results.json"))?;
        write_report(&results, &self.folder)?;
        show(&results, &self.folder, context)
    }
}
