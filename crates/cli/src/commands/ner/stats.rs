//! `ner stats`.

use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_labels::Dataset;
use serde_json::{Value, json};

use crate::context::Context;
use crate::flags::LabelFlags;

#[derive(clap::Args)]
pub(crate) struct Stats {
    /// A file of labels in any layout, or a folder of brat's files
    file: PathBuf,
    #[command(flatten)]
    labels: LabelFlags,
}

impl Stats {
    pub fn run(self, context: &Context) -> Result<()> {
        let path = context.environment.path(&self.file)?;
        let set = Dataset::open(&path, &self.labels.into_columns()?)?;
        context.print_fields(&statistics(&set))
    }
}

pub(super) fn statistics(set: &Dataset) -> Value {
    let mut fields = json!({
        "documents": set.documents(),
        "sentences": set.sentences.len(),
        "tokens": set.tokens().count(),
        "entities": set.entities().count(),
        "multi_word_entities": set.entities().filter(|(tokens, _)| tokens.len() > 1).count(),
        "types": set.kinds(),
        "scheme": set.scheme,
    });
    for (name, count) in json!(set.oddities).as_object().into_iter().flatten() {
        fields[name] = count.clone();
    }
    fields
}
