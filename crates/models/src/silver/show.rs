//! The labels, for a person to read.

use phrasemark::io::internal::thousands;
use phrasemark_runtime::internal::compact::NameClass;

use super::Labels;
use crate::corpus::{Corpus, Sentence};

const SHOWN_SENTENCES: usize = 3;

/// Counts the labels, for the log.
pub fn summary(labels: &[Vec<Labels>]) -> String {
    let sentences = || labels.iter().flatten();
    let count = |class: Option<NameClass>| {
        let names = sentences().flat_map(|labels| &labels.names);
        thousands(names.filter(|name| name.classes.certain() == class).count() as u64)
    };
    let by_class = NameClass::NAMES.map(|class| format!("{} {}", count(Some(class)), class.tag()));
    let doubts = thousands(sentences().map(|labels| labels.doubts.len() as u64).sum());
    format!(
        "labelled {} and {} names of uncertain class, and left {doubts} tokens open",
        by_class.join(", "),
        count(None)
    )
}

/// The first sentences of the articles that `labels` covers, one on each line.
pub fn excerpt(corpus: &Corpus, labels: &[Vec<Labels>]) -> String {
    let mut lines = String::new();
    for (article, labels) in corpus.articles.iter().zip(labels) {
        for (sentence, labels) in article.sentences.iter().zip(labels).take(SHOWN_SENTENCES) {
            lines += &marked(corpus, sentence, labels);
            lines.push('\n');
        }
    }
    lines
}

/// Writes a name as `[Ada Lovelace PER]`. An open token ends in `?`, or in `!` if it is in some name.
fn marked(corpus: &Corpus, sentence: &Sentence, labels: &Labels) -> String {
    let mut tokens: Vec<String> = sentence
        .words
        .iter()
        .map(|&word| corpus.text(word).into())
        .collect();
    for name in &labels.names {
        let classes = NameClass::NAMES
            .into_iter()
            .filter(|&class| name.classes.has(class));
        let tags: Vec<&str> = classes.map(NameClass::tag).collect();
        tokens[name.tokens.start].insert(0, '[');
        tokens[name.tokens.end - 1] += &format!(" {}]", tags.join("/"));
    }
    for doubt in &labels.doubts {
        tokens[doubt.token].push(if doubt.is_in_name { '!' } else { '?' });
    }
    tokens.join(" ")
}
