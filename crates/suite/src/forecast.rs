//! What a run lacks, and roughly how long it will take, before it starts.

use crate::tasks::Config;
use std::fmt;

use phrasemark_report::Task;
use phrasemark_trainer::{Model, Objective};

use crate::systems::Plan;
use crate::{Profile, Store};

/// Seconds of one core for a token in an epoch, at 100 dimensions and window 5, on the machine
/// that `docs/benchmarks.md` describes.
const NEGATIVE_SAMPLING: f64 = 0.3e-6;
const SAMPLED_SOFTMAX: f64 = 14e-6;
const TAGGER: f64 = 9e-6;
/// Tokens for each byte of the benchmark corpus's archive, and about the same for any compressed
/// text. Uncompressed text has half as many or fewer.
const TOKENS_A_BYTE: f64 = 0.33;
/// What a missing corpus is taken to hold: the papers' size.
const PAPERS_TOKENS: f64 = 3e9;

/// A look ahead at a run from an empty cache.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// Paths that the profile names, and that are not there.
    pub missing: Vec<String>,
    /// Tables of vectors to train.
    pub trainings: usize,
    /// Taggers to train.
    pub taggers: u64,
    /// Wall time on the current pool, to within a factor of two or so.
    pub seconds: u64,
}

impl Forecast {
    /// Looks at a profile's files, but reads and fetches none.
    pub fn of(profile: &Profile, only: &[Task], store: &Store) -> Self {
        let absent = profile.data().into_iter().filter(|data| !data.is_listed() && !data.is_present());
        let plans = profile.plans_for(only);
        let training: f64 =
            plans.iter().map(|plan| tokens(profile, plan, store) * f64::from(plan.settings.epochs) * cost(plan)).sum();
        let ner = profile.ner.as_ref().filter(|_| only.is_empty() || only.contains(&Task::Ner));
        let taggers = ner.map_or(0, |ner| {
            ner.taggers(plans.iter().filter(|plan| plan.seed == 1 && ner.wants(plan.group, plan.model)).count())
        });
        // A line of a CoNLL file takes about 16 bytes.
        let tagging = ner.map_or(0.0, |ner| {
            store.size(&ner.train).unwrap_or(0) as f64 / 16.0 * f64::from(ner.tagger.epochs) * TAGGER
        });
        // Reading text and the other tasks add about a quarter.
        let seconds = 1.25 * (training + taggers as f64 * tagging) / rayon::current_num_threads() as f64;
        Self {
            missing: absent.map(|data| data.0.display().to_string()).collect(),
            trainings: plans.len(),
            taggers,
            seconds: seconds as u64,
        }
    }
}

fn tokens(profile: &Profile, plan: &Plan, store: &Store) -> f64 {
    let corpus = profile.corpus_of(plan.group);
    let of_file = |data: &crate::DataRef| {
        let packed = data.is_listed()
            || data.0.is_dir()
            || data.0.extension().is_some_and(|end| ["gz", "bz2", "zst", "zip"].iter().any(|packed| end == *packed));
        let density = if packed { TOKENS_A_BYTE } else { TOKENS_A_BYTE / 2.0 };
        store.size(data).map_or(if data.is_sample() { 0.0 } else { PAPERS_TOKENS }, |bytes| bytes as f64 * density)
    };
    corpus.text.iter().map(of_file).sum::<f64>().min(corpus.max_tokens.map_or(f64::MAX, |most| most as f64))
}

fn cost(plan: &Plan) -> f64 {
    let settings = &plan.settings;
    let pairs =
        if plan.model == Model::Skipb { settings.skip as f64 / 5.0 } else { (settings.window + 1) as f64 / 6.0 };
    let each = if settings.objective == Objective::SampledSoftmax { SAMPLED_SOFTMAX } else { NEGATIVE_SAMPLING };
    each * pairs * (0.3 + 0.7 * settings.dim as f64 / 100.0)
}

impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = match self.seconds {
            0..90 => "a minute or less".into(),
            seconds @ 90..7200 => format!("about {} minutes", seconds.div_ceil(60)),
            seconds @ 7200..172_800 => format!("about {} hours", seconds / 3600),
            seconds => format!("about {} days", seconds / 86_400),
        };
        let Self { trainings, taggers, .. } = self;
        write!(
            f,
            "{trainings} tables of vectors and {taggers} taggers: {time} on {} threads, less what is cached",
            rayon::current_num_threads()
        )
    }
}
