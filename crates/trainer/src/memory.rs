//! How much memory a training takes, beyond its open corpus.

use phrasemark_corpus::EncodedCorpus;
use phrasemark_io::{Result, thousands};
use phrasemark_job::check_memory;

use crate::shards::Deal;
use crate::{Model, Objective, Settings, Training, blocks};

impl Training<'_> {
    /// Refuses settings that make no sense, or that cannot fit in memory. [`run`](Self::run) does so too.
    pub fn check(&self) -> Result<()> {
        let Self {
            corpus,
            settings,
            model,
            ..
        } = *self;
        settings.check()?;
        // Skip-bigrams are not counted yet, so this takes fewer than any real text has.
        let skip_bigrams = if model == Model::Skipb {
            corpus.tokens() / (20 * settings.min_count)
        } else {
            0
        };
        self.check_rows(
            corpus.vocabulary_size(settings.min_count)
                + settings.max_skip_bigrams.min(skip_bigrams as usize),
        )?;
        let keys = (settings.count_memory as u64 * (1 << 20))
            .min(8 * corpus.tokens() * (settings.skip as u64 - 1));
        check_memory(
            "counting skip-bigrams",
            if model == Model::Skipb { keys } else { 0 },
            "lower --count-memory",
        )
    }

    pub(crate) fn check_rows(&self, rows: usize) -> Result<()> {
        let Self {
            corpus,
            settings,
            model,
            ..
        } = *self;
        let fewer = if model == Model::Skipb {
            "lower --max-skip-bigrams"
        } else {
            "raise --min-count"
        };
        let mut work = format!(
            "training {} vectors of {} dimensions",
            thousands(rows as u64),
            settings.dim
        );
        let mut remedy = format!("lower --dim, or {fewer}");
        if let Some(subwords) = settings.subwords {
            work += &format!(
                ", with {} buckets of subwords,",
                thousands(subwords.buckets as u64)
            );
            remedy = if subwords.buckets > rows {
                "lower --buckets or --dim".into()
            } else {
                remedy
            };
        }
        check_memory(&work, settings.memory(rows, corpus.tokens()), &remedy)
    }
}

impl Settings {
    /// About how many bytes it takes to train `rows` vectors on a corpus of so many tokens.
    #[doc(hidden)]
    pub fn memory(&self, rows: usize, tokens: u64) -> u64 {
        let floats = match self.objective {
            Objective::NegativeSampling => {
                let chunks = blocks::episode(Deal::shards_for(rows, self.shards)) as u64;
                // Subsampling leaves about half of the tokens, and a pair is as large as two numbers.
                let pairs = tokens.min(chunks * EncodedCorpus::CHUNK) as usize * (self.window + 1)
                    / if self.sample > 0.0 { 2 } else { 1 };
                2 * rows * self.dim.next_multiple_of(16)
                    + 2 * pairs
                    + self
                        .subwords
                        .map_or(0, |subwords| (rows + subwords.buckets) * self.dim)
            }
            // Two tables, each with its gradient and two moments; the result; and a batch's scores.
            Objective::SampledSoftmax => {
                9 * rows * (self.dim + 1) + self.batch.min(rows) * self.candidates.min(rows / 2)
            }
        };
        // A row also has its name, its count and its place in a sampler.
        4 * floats as u64 + 100 * rows as u64
    }
}
