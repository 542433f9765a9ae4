//! `ner train`.

use std::path::PathBuf;
use std::time::Instant;

use phrasemark_io::{Checkpoint, Result};
use phrasemark_labels::brat_partner;
use phrasemark_ner::{Dataset, Feature, NameList, Score, Settings, Training};
use phrasemark_vectors::{Lookup, Vectors};
use serde_json::json;

use crate::bundle::Bundle;
use crate::commands::columns::LabelFlags;
use crate::commands::output::Resuming;
use crate::context::Context;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark ner train train.conll --vectors words.bin -o my.tagger
  phrasemark ner train train.tsv --tag-column 3 --dev dev.tsv --test test.tsv --vectors words.bin -o my.tagger")]
pub(crate) struct Train {
    /// A file of labels with any entity types, in any layout; or a folder of brat's files
    #[arg(required_unless_present = "named", conflicts_with = "named")]
    file: Option<PathBuf>,
    /// The same, as a flag
    #[arg(long = "train", value_name = "FILE")]
    named: Option<PathBuf>,
    /// A file of labels that picks the best epoch [default: a tenth of the training file]
    #[arg(long, value_name = "FILE")]
    dev: Option<PathBuf>,
    /// A file of labels to score once, at the end
    #[arg(long, value_name = "FILE")]
    test: Option<PathBuf>,
    /// Word vectors in any format that is read, or from `phrasemark train`; the tagger keeps a copy
    #[arg(long, value_name = "FILE")]
    vectors: PathBuf,
    /// The file to write, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Passes over the training set
    #[arg(long, value_name = "N", default_value_t = Settings::strong().epochs)]
    epochs: u32,
    /// LSTM units in each direction
    #[arg(long, value_name = "N", default_value_t = Settings::strong().hidden)]
    hidden: usize,
    /// Sentences in a step; try fewer for a set of under a thousand
    #[arg(long, value_name = "N", default_value_t = Settings::strong().batch)]
    batch: usize,
    /// The share of inputs and states dropped in training
    #[arg(long, value_name = "SHARE", default_value_t = Settings::strong().dropout)]
    dropout: f64,
    /// Adam's first learning rate
    #[arg(long, alias = "lr", value_name = "RATE", default_value_t = Settings::strong().learning_rate)]
    learning_rate: f64,
    /// Add tuning: a learnt change to each word's vector
    #[arg(long, value_name = "FEATURE", value_delimiter = ',')]
    with: Vec<Feature>,
    /// Leave out any of case, characters, names and document
    #[arg(long, value_name = "FEATURE", value_delimiter = ',')]
    without: Vec<Feature>,
    /// All randomness follows from this
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    columns: LabelFlags,
    #[command(flatten)]
    resuming: Resuming,
}

fn percent(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

impl Train {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut settings = Settings::strong().with_features(&self.with, &self.without);
        (settings.epochs, settings.hidden, settings.batch) = (self.epochs, self.hidden, self.batch);
        (settings.dropout, settings.learning_rate) = (self.dropout, self.learning_rate);
        settings.check()?;
        let path = self.file.or(self.named).unwrap_or_default();
        let vector_files = Bundle::files_at(&self.vectors);
        let label_files = [&path].into_iter().chain(&self.dev).chain(&self.test);
        let partners: Vec<PathBuf> = label_files
            .clone()
            .filter_map(|file| brat_partner(file))
            .collect();
        let mut gate = context.gate(vector_files.iter().chain(label_files).chain(&partners))?;
        let checkpoint = self.resuming.declare(&mut gate, &self.output);
        let mut file = context.create(&gate, &self.output)?;
        let columns = self.columns.columns()?;
        let read = |path: &PathBuf| Dataset::open(&context.path(path)?, &columns);
        let [training, dev] = match &self.dev {
            Some(dev) => [read(&path)?, read(dev)?],
            None => read(&path)?.split_dev()?,
        };
        if self.dev.is_none() {
            log::info!(
                "{} sentences are split off to pick the best epoch",
                dev.sentences.len()
            );
        }
        let test = self.test.as_ref().map(read).transpose()?;
        [&dev]
            .into_iter()
            .chain(&test)
            .for_each(|set| set.warn_of_new_kinds(&training));
        let vectors = Vectors::read(&self.vectors)?;
        let known = training
            .tokens()
            .filter_map(|token| Lookup::new(&vectors).vector(token))
            .count();

        self.resuming.apply_restart(checkpoint.as_ref());
        crate::terminal::show_epochs();
        let start = Instant::now();
        let run = Training::new([&training, &dev], &settings, self.seed, context.simd())
            .with_checkpoint(checkpoint.as_ref());
        let tagger = run.run(vectors.into(), &*context.observer.begin("train"))?;
        let seconds = start.elapsed().as_secs_f64();
        tagger.write(&mut file)?;
        file.commit()?;
        checkpoint.iter().for_each(Checkpoint::remove);

        let mut fields = json!({
            "sentences": training.sentences.len(),
            "types": tagger.kinds(),
            "scheme": tagger.scheme(),
            "percent_with_vector": percent(100.0 * known as f64 / training.tokens().count() as f64),
            "training_seconds": percent(seconds),
        });
        let names = NameList::new(&training);
        for (name, set) in [("dev", &dev)]
            .into_iter()
            .chain(test.iter().map(|set| ("test", set)))
        {
            let sentences = || set.sentences.iter().map(|sentence| &sentence.tokens[..]);
            for (who, spans) in [
                ("", tagger.tag(set.by_document())?),
                (
                    "_name_list",
                    sentences().map(|tokens| names.tag(tokens)).collect(),
                ),
            ] {
                fields[format!("{name}{who}_f1")] =
                    percent(Score::of(set, &spans).total().f1()).into();
            }
        }
        context.print_fields(&fields)
    }
}
