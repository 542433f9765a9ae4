//! `ner errors`.

use std::ops::Range;
use std::path::PathBuf;

use phrasemark_io::Result;
use phrasemark_io::internal::{printable, thousands};
use phrasemark_ner::{Mistake, MistakeKind, Sentence, Span};
use phrasemark_suite::{TaggerInput, TestTagger, TestedTagger};
use serde_json::{Value, json};

use super::score::count_fields;
use crate::context::Context;
use crate::flags::LabelFlags;

/// The tokens that are shown on each side of a mistake. JSON has the whole sentence.
const CONTEXT_TOKENS: usize = 15;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  phrasemark ner errors my.tagger dev.conll
  phrasemark ner errors model:english data:wikigold --ignore-types MISC")]
pub(crate) struct Errors {
    /// A file from `ner train`, or model:english
    model: PathBuf,
    /// A file of labels, in any layout
    file: PathBuf,
    /// Leave out the entities whose score, from 0 to 1, is under this
    #[arg(long, value_name = "SCORE", default_value_t = 0.0)]
    threshold: f64,
    #[command(flatten)]
    labels: LabelFlags,
}

impl Errors {
    pub fn run(self, context: &Context) -> Result<()> {
        let environment = &context.environment;
        let mut request = TestTagger::new(self.file);
        request.columns = self.labels.into_columns()?;
        let tagger = TaggerInput::from(self.model).load(environment)?;
        let tested = request.run(&tagger.with_threshold(self.threshold)?, environment)?;
        context.print(&fields(&tested), text(&tested))
    }
}

fn fields(TestedTagger { set, mistakes, .. }: &TestedTagger) -> Value {
    let list = mistakes
        .list
        .iter()
        .map(|mistake| mistake_fields(mistake, &set.sentences[mistake.sentence]));
    let mut fields = count_fields(mistakes.score.total());
    fields["mistakes"] = list.collect();
    fields["confusions"] = json!(mistakes.confusions());
    fields
}

fn mistake_fields(mistake: &Mistake, sentence: &Sentence) -> Value {
    let span_fields = |span: &Span| {
        let text = sentence.tokens[span.start..span.end].join(" ");
        json!({"text": text, "type": span.kind, "start": span.start, "end": span.end})
    };
    let found = mistake.found.iter().map(|found| {
        let mut fields = span_fields(&found.span);
        fields["score"] = found.score.into();
        fields
    });
    json!({
        "kind": mistake.kind,
        "line": sentence.line,
        "tokens": sentence.tokens,
        "gold": mistake.gold.iter().map(span_fields).collect::<Value>(),
        "found": found.collect::<Value>(),
    })
}

fn text(TestedTagger { set, mistakes, .. }: &TestedTagger) -> String {
    let mut text = String::new();
    for mistake in &mistakes.list {
        let sentence = &set.sentences[mistake.sentence];
        text += &format!(
            "{}:{}: {}\n",
            set.path.display(),
            sentence.line,
            describe(mistake.kind)
        );
        text += &mistake_lines(mistake, &sentence.tokens);
    }
    let confusions = mistakes.confusions();
    let name = |kind: &Option<String>| printable(kind.as_deref().unwrap_or("-"));
    let width = confusions
        .iter()
        .map(|confusion| name(&confusion.gold).chars().count())
        .fold(4, usize::max);
    if !confusions.is_empty() {
        text += &format!(
            "{:>6}  {:12} {:width$}  found\n",
            "count", "mistake", "gold"
        );
    }
    for confusion in &confusions {
        let gold = name(&confusion.gold);
        let found = name(&confusion.found);
        text += &format!(
            "{:>6}  {:12} {gold:width$}  {found}\n",
            thousands(confusion.count),
            describe(confusion.kind)
        );
    }
    let total = mistakes.score.total();
    text + &format!(
        "\nmistakes: {}; entities: {}; precision {:.2}, recall {:.2}, F1 {:.2}\n",
        thousands(mistakes.list.len() as u64),
        thousands(total.gold),
        total.precision(),
        total.recall(),
        total.f1()
    )
}

fn describe(kind: MistakeKind) -> &'static str {
    match kind {
        MistakeKind::Missed => "missed",
        MistakeKind::Spurious => "spurious",
        MistakeKind::WrongType => "wrong type",
        _ => "wrong edges",
    }
}

/// An entity, with what is printed after it.
struct Captioned<'a> {
    span: &'a Span,
    caption: String,
}

/// The sentence as it is labelled, and as it was tagged.
fn mistake_lines(mistake: &Mistake, tokens: &[String]) -> String {
    let gold = mistake.gold.iter().map(|span| Captioned {
        span,
        caption: span.kind.clone(),
    });
    let gold: Vec<Captioned> = gold.collect();
    let found = mistake.found.iter().map(|found| Captioned {
        span: &found.span,
        caption: format!("{} {:.2}", found.span.kind, found.score),
    });
    let found: Vec<Captioned> = found.collect();
    let spans = || gold.iter().chain(&found).map(|entity| entity.span);
    let start = spans()
        .map(|span| span.start)
        .min()
        .unwrap_or(0)
        .saturating_sub(CONTEXT_TOKENS);
    let end = spans().map(|span| span.end).max().unwrap_or(0) + CONTEXT_TOKENS;
    let shown = start..end.min(tokens.len());
    format!(
        "  gold   {}\n  found  {}\n\n",
        bracketed(tokens, shown.clone(), &gold),
        bracketed(tokens, shown, &found)
    )
}

/// Some tokens, with each span written as `[Ada Lovelace](PER)`.
fn bracketed(tokens: &[String], shown: Range<usize>, entities: &[Captioned]) -> String {
    let mut words = tokens[shown.clone()].to_vec();
    for Captioned { span, caption } in entities {
        words[span.start - shown.start].insert(0, '[');
        words[span.end - 1 - shown.start] += &format!("]({caption})");
    }
    if shown.start > 0 {
        words.insert(0, "...".into());
    }
    if shown.end < tokens.len() {
        words.push("...".into());
    }
    printable(&words.join(" "))
}
