//! Labels the runs of capitalised words that no markup covers.

use std::ops::Range;

use phrasemark_runtime::internal::compact::NameClass::{Other, Person};

use super::anchors::MAX_NAME;
use super::dictionary::Dictionary;
use super::words::{CONNECTIVES, PLAIN, TITLES, looks_adjectival};
use super::{Doubt, Labels, Name};
use crate::corpus::{Corpus, WordId};
use crate::targets::Classes;

/// A sentence's first word is an ordinary one if it has a capital less often elsewhere.
const MAX_ORDINARY_SHARE: f32 = 0.35;
/// With a share this low, it is not even the start of a name.
const MAX_PLAIN_SHARE: f32 = 0.02;
/// A word that has a capital more often is taken to be within some name.
const MIN_NAME_SHARE: f32 = 0.9;
/// How often the corpus must have marked a name of one word, for it to be trusted anywhere.
const MIN_WORD_MARKS: u32 = 3;

pub struct Runs<'a> {
    pub corpus: &'a Corpus,
    /// The names that are marked in this article.
    pub local: &'a Dictionary<'a>,
    /// Those that are marked in any.
    pub global: &'a Dictionary<'a>,
}

impl Runs<'_> {
    /// Completes the labels of a sentence in which `marked` names are already known.
    pub fn label(&self, words: &[WordId], marked: Vec<Name>) -> Labels {
        let mut labels = Labels::default();
        let mut start = 0;
        for name in marked {
            self.label_gap(words, start..name.tokens.start, &mut labels);
            start = name.tokens.end;
            labels.names.push(name);
        }
        self.label_gap(words, start..words.len(), &mut labels);
        labels
    }

    fn label_gap(&self, words: &[WordId], gap: Range<usize>, labels: &mut Labels) {
        let mut start = gap.start;
        while start < gap.end {
            if !self.has_capital(words[start]) {
                start += 1;
                continue;
            }
            let run = start..self.end_of_run(words, start..gap.end);
            start = run.end;
            match self.explain(words, run.clone()) {
                Some(names) => labels.names.extend(names),
                None => self.doubt(words, run, &mut labels.doubts),
            }
        }
    }

    fn has_capital(&self, word: WordId) -> bool {
        self.corpus.text(word).contains(char::is_uppercase)
    }

    /// A run goes on over capitalised words, over `of the` and the like, and over any known name.
    fn end_of_run(&self, words: &[WordId], rest: Range<usize>) -> usize {
        let mut end = rest.start + 1;
        let mut position = rest.start;
        while position < rest.end {
            let word = words[position];
            if self.has_capital(word) {
                let name = self.longest_name(words, position..rest.end);
                end = end.max(name.map_or(position + 1, |name| name.tokens.end));
            } else if position >= end {
                let text = self.corpus.text(word);
                let joins = match text {
                    "the" => self.corpus.text(words[position - 1]) == "of",
                    "and" | "for" | "'s" => false,
                    _ => CONNECTIVES.contains(text),
                };
                if !joins {
                    break;
                }
            }
            position += 1;
        }
        end
    }

    fn longest_name(&self, words: &[WordId], rest: Range<usize>) -> Option<Name> {
        let start = rest.start;
        (start + 1..=rest.end.min(start + MAX_NAME))
            .rev()
            .find_map(|end| {
                let classes = match &words[start..end] {
                    [_] => self.classes_of_word(words, start),
                    name => self.local.classes(name, 1).or_else(|| {
                        self.global
                            .classes(name, 1)
                            .filter(|_| !self.is_ordinary(words, start))
                    }),
                };
                Some(Name {
                    tokens: start..end,
                    classes: classes?,
                })
            })
    }

    fn classes_of_word(&self, words: &[WordId], position: usize) -> Option<Classes> {
        let word = &words[position..=position];
        let text = self.corpus.text(word[0]);
        if PLAIN.contains(text) || TITLES.contains(text) || self.is_ordinary(words, position) {
            return None;
        }
        let is_distinctive = self.corpus.form(word[0]).capital_share() > 0.5;
        let global = || {
            self.global
                .classes(word, MIN_WORD_MARKS)
                .filter(|_| is_distinctive)
        };
        self.local.classes(word, 1).or_else(global)
    }

    /// Whether a word owes its capital to starting a sentence or a quotation.
    fn is_ordinary(&self, words: &[WordId], position: usize) -> bool {
        let is_first = position == 0
            || matches!(
                self.corpus.text(words[position - 1]),
                "\"" | ":" | "(" | "." | "'"
            );
        is_first && self.corpus.form(words[position]).capital_share() < MAX_ORDINARY_SHARE
    }

    /// The names in a run, if they and ordinary words make up the whole of it.
    fn explain(&self, words: &[WordId], run: Range<usize>) -> Option<Vec<Name>> {
        let person = Classes::one(Person);
        let mut names: Vec<Name> = Vec::new();
        let mut position = run.start;
        while position < run.end {
            let text = self.corpus.text(words[position]);
            let name = self.longest_name(words, position..run.end);
            // `President Lincoln` may have been marked whole, but the title is no part of the name.
            let Some(name) = name.filter(|name| !(name.classes == person && TITLES.contains(text)))
            else {
                let is_plain =
                    PLAIN.contains(text) || TITLES.contains(text) || matches!(text, "of" | "the");
                if !is_plain && !self.is_ordinary(words, position) {
                    return None;
                }
                position += 1;
                continue;
            };
            position = name.tokens.end;
            match names
                .last_mut()
                .filter(|last| last.tokens.end == name.tokens.start)
            {
                None => names.push(name),
                Some(last) if last.classes == person && name.classes == person => {
                    last.tokens.end = position
                }
                // As in `the American John Smith`. Other neighbours are probably one unknown name.
                Some(last) if self.is_adjective(words, last) && name.classes == person => {
                    names.push(name)
                }
                Some(_) => return None,
            }
        }
        Some(names)
    }

    fn is_adjective(&self, words: &[WordId], name: &Name) -> bool {
        name.classes.certain() == Some(Other)
            && looks_adjectival(self.corpus.text(words[name.tokens.end - 1]))
    }

    fn doubt(&self, words: &[WordId], run: Range<usize>, doubts: &mut Vec<Doubt>) {
        for token in run {
            let text = self.corpus.text(words[token]);
            let is_never_name = self.corpus.form(words[token]).capital_share() < MAX_PLAIN_SHARE;
            if token == 0 && (is_never_name || text == "The") {
                continue;
            }
            let is_in_name = self.corpus.is_capitalised(words[token])
                && self.corpus.form(words[token]).capital_share() > MIN_NAME_SHARE
                && text.chars().filter(|c| c.is_alphabetic()).count() > 2
                && !PLAIN.contains(text)
                && !TITLES.contains(text);
            doubts.push(Doubt { token, is_in_name });
        }
    }
}
