//! Labels the corpus with names, from its markup alone.
//!
//! An editor links only a name's first mention. So the classes that [`anchors`] finds are carried to
//! the other mentions by [`runs`]. What stays unclear is left open, and is never taken for no name.

mod adjectives;
mod anchors;
mod dictionary;
mod runs;
mod show;
mod words;

use std::ops::Range;

use phrasemark_runtime::internal::compact::NameClass;
use rayon::prelude::*;

use self::anchors::Anchors;
use self::dictionary::Dictionary;
use self::runs::Runs;
pub use self::show::{excerpt, summary};
use crate::corpus::{Article, Corpus};
use crate::targets::Classes;
use crate::targets::rules::class_of_subject;

/// Bold words in an article's first sentences name its subject.
const LEAD_SENTENCES: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub tokens: Range<usize>,
    pub classes: Classes,
}

/// A token whose part in any name is not known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Doubt {
    pub token: usize,
    /// Whether it is at least known to be within one.
    pub is_in_name: bool,
}

/// A sentence's labels. A token that is in neither list is in no name.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub names: Vec<Name>,
    pub doubts: Vec<Doubt>,
}

/// The labels of each sentence of each article. `classes` are those of the corpus's titles.
pub fn label(corpus: &Corpus, classes: &[Classes]) -> Vec<Vec<Labels>> {
    let adjectives = &adjectives::find(corpus, classes);
    let anchors = Anchors {
        corpus,
        classes,
        adjectives,
    };
    let marked: Vec<_> = corpus
        .articles
        .par_iter()
        .map(|article| marked_names(anchors, article))
        .collect();
    let mut global = Dictionary::default();
    for (sentence, names) in corpus.sentences().zip(marked.iter().flatten()) {
        // Bare italics are too often an ordinary word.
        for name in names
            .iter()
            .filter(|name| name.tokens.len() > 1 || !sentence.is_italic(&name.tokens))
        {
            global.add(&sentence.words[name.tokens.clone()], name.classes);
        }
    }
    let articles = corpus.articles.par_iter().zip(marked);
    articles
        .map(|(article, marked)| label_article(corpus, article, marked, &global))
        .collect()
}

fn marked_names(anchors: Anchors, article: &Article) -> Vec<Vec<Name>> {
    let subject = class_of_subject(anchors.corpus, article);
    let subject = subject.map(Classes::one);
    let sentences = article.sentences.iter().enumerate();
    sentences
        .map(|(index, sentence)| {
            anchors.names(sentence, subject.filter(|_| index < LEAD_SENTENCES))
        })
        .collect()
}

fn label_article(
    corpus: &Corpus,
    article: &Article,
    mut marked: Vec<Vec<Name>>,
    global: &Dictionary,
) -> Vec<Labels> {
    let mut certain = Dictionary::default();
    let mut local = Dictionary::default();
    for (sentence, names) in article.sentences.iter().zip(&marked) {
        for name in names {
            let words = &sentence.words[name.tokens.clone()];
            if name.classes.certain().is_some() {
                certain.add(words, name.classes);
            }
            // The ship is in italics, and the town that it is named for is not.
            if sentence.is_italic(&name.tokens) {
                continue;
            }
            local.add(words, name.classes);
            if name.classes.certain() == Some(NameClass::Person) && words.len() > 1 {
                local.add(&words[..1], name.classes);
                local.add(&words[words.len() - 1..], name.classes);
            }
            // A team goes by its nickname, as the Boston Bruins do.
            let last = corpus.text(words[words.len() - 1]);
            if name.classes.certain() == Some(NameClass::Organisation)
                && words.len() > 1
                && last.ends_with('s')
            {
                local.add(&words[words.len() - 1..], name.classes);
            }
        }
    }
    for (sentence, names) in article.sentences.iter().zip(&mut marked) {
        for name in names
            .iter_mut()
            .filter(|name| name.classes.certain().is_none())
        {
            let known = certain
                .classes(&sentence.words[name.tokens.clone()], 1)
                .and_then(Classes::certain);
            if let Some(class) = known.filter(|&class| name.classes.has(class)) {
                name.classes = Classes::one(class);
            }
        }
    }
    let runs = Runs {
        corpus,
        local: &local,
        global,
    };
    let sentences = article.sentences.iter().zip(marked);
    sentences
        .map(|(sentence, names)| runs.label(&sentence.words, names))
        .collect()
}
