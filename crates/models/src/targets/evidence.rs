//! What the corpus shows of each title that is linked to.

use std::ops::Range;

use foldhash::HashSet;
use phrasemark_runtime::internal::compact::NameClass;

use super::rules::{Title, class_of_field, class_of_subject};
use crate::corpus::{Article, Corpus, FormId, MarkKind, Sentence};

/// The most links whose surroundings are kept for one target.
const MAX_CONTEXTS: usize = 24;
/// A rule on a title's own words, or its own article, weighs as much as this many fields.
const STRONG_VOTE: f32 = 6.0;
const MIN_CERTAIN_FIELDS: u32 = 5;
/// The share of the votes that one class needs.
const MIN_AGREEMENT: f32 = 0.8;

/// The surroundings of one link.
pub struct LinkContext {
    /// The two words before it, nearest first.
    pub before: [Option<FormId>; 2],
    /// The two words after it.
    pub after: [Option<FormId>; 2],
    pub is_italic: bool,
    /// Whether its last word also stands alone in the article, as a surname does.
    pub last_word_recurs: bool,
}

#[derive(Default)]
pub struct Evidence<'a> {
    links: u32,
    /// The links whose text has no capital.
    lower_case_links: u32,
    pub contexts: Vec<LinkContext>,
    pub fields: Vec<&'a str>,
    votes: [f32; NameClass::ALL.len()],
    /// The fields that voted.
    field_votes: u32,
}

impl Evidence<'_> {
    /// Whether at least half of its links have a capital, unlike those to a common noun.
    pub fn has_capitals(&self) -> bool {
        self.links > 0 && 2 * self.lower_case_links <= self.links
    }

    /// The class that the rules agree on.
    pub fn class_by_rules(&self) -> Option<NameClass> {
        let total: f32 = self.votes.iter().sum();
        NameClass::ALL
            .into_iter()
            .find(|&class| self.votes[class as usize] > MIN_AGREEMENT * total)
    }

    /// Whether so many fields speak that no classifier can know better.
    pub fn is_beyond_doubt(&self) -> bool {
        self.field_votes >= MIN_CERTAIN_FIELDS && self.class_by_rules().is_some()
    }

    fn vote(&mut self, class: Option<NameClass>, weight: f32) {
        if let Some(class) = class {
            self.votes[class as usize] += weight;
        }
    }
}

/// The evidence on each of a corpus's titles.
pub fn gather(corpus: &Corpus) -> Vec<Evidence<'_>> {
    let mut all: Vec<Evidence> = corpus
        .titles
        .texts
        .iter()
        .map(|_| Evidence::default())
        .collect();
    for article in &corpus.articles {
        add_links(corpus, article, &mut all);
        add_subject(corpus, article, &mut all);
        let mut previous_field = "";
        for (field, target) in &article.field_links {
            // A later link often only qualifies the first, as in `[[Sega]] ([[Europe]])`.
            let is_first = std::mem::replace(&mut previous_field, field) != field;
            let evidence = &mut all[*target as usize];
            let class =
                class_of_field(field).filter(|&class| is_first || class == NameClass::Place);
            evidence.vote(class, 1.0);
            evidence.field_votes += u32::from(class.is_some());
            if evidence.fields.len() < MAX_CONTEXTS {
                evidence.fields.push(field);
            }
        }
    }
    for (title, evidence) in corpus.titles.texts.iter().zip(&mut all) {
        let weight = STRONG_VOTE * evidence.field_votes.max(1) as f32;
        evidence.vote(Title::new(title).class(), weight);
        let italic = evidence
            .contexts
            .iter()
            .filter(|context| context.is_italic)
            .count();
        if italic > 1 && 2 * italic > evidence.contexts.len() {
            evidence.vote(Some(NameClass::Other), 1.0);
        }
    }
    add_towns(corpus, &mut all);
    all
}

/// A title such as `Paris, Texas` is a place if what follows its comma is one.
fn add_towns(corpus: &Corpus, all: &mut [Evidence]) {
    for (target, title) in corpus.titles.texts.iter().enumerate() {
        let region = Title::new(title)
            .after_comma
            .and_then(|region| corpus.titles.number(region));
        if let Some(region) = region
            && all[region as usize].class_by_rules() == Some(NameClass::Place)
            && all[target].class_by_rules().is_none()
        {
            all[target].vote(Some(NameClass::Place), STRONG_VOTE);
        }
    }
}

/// An article's first bold words are its title, if they are not too short to tell it from others.
fn add_subject(corpus: &Corpus, article: &Article, all: &mut [Evidence]) {
    let first = &article.sentences[0];
    let class = class_of_subject(corpus, article);
    if let Some(bold) = first.marked(MarkKind::Bold).next()
        && bold.len() > 1
        && class != Some(NameClass::Other)
        && let Some(target) = corpus.titles.number(&corpus.join(&first.words[bold]))
    {
        all[target as usize].vote(class, STRONG_VOTE);
    }
}

fn add_links(corpus: &Corpus, article: &Article, all: &mut [Evidence]) {
    let mut lone_words = HashSet::default();
    for sentence in &article.sentences {
        for (position, &word) in sentence.words.iter().enumerate() {
            if corpus.is_capitalised(word)
                && (position == 0 || !corpus.is_capitalised(sentence.words[position - 1]))
            {
                lone_words.insert(word);
            }
        }
    }
    for sentence in &article.sentences {
        for (tokens, target) in sentence.links() {
            let words = &sentence.words[tokens.clone()];
            let evidence = &mut all[target as usize];
            let has_capital = words
                .iter()
                .any(|&word| corpus.text(word).contains(char::is_uppercase));
            evidence.links += 1;
            evidence.lower_case_links += u32::from(!has_capital);
            // `[[France|French]]` is not used as a place is.
            let is_derived = !corpus
                .title(target)
                .contains(corpus.text(words[words.len() - 1]));
            let is_wanted = evidence.contexts.len() < if is_derived { 1 } else { MAX_CONTEXTS };
            if has_capital && is_wanted {
                let last_word_recurs =
                    words.len() > 1 && lone_words.contains(&words[words.len() - 1]);
                evidence
                    .contexts
                    .push(context_of(corpus, sentence, tokens, last_word_recurs));
            }
        }
    }
}

fn context_of(
    corpus: &Corpus,
    sentence: &Sentence,
    tokens: Range<usize>,
    last_word_recurs: bool,
) -> LinkContext {
    let form = |position: usize| {
        sentence
            .words
            .get(position)
            .map(|&word| corpus.word(word).form)
    };
    LinkContext {
        before: [1, 2].map(|distance| tokens.start.checked_sub(distance).and_then(form)),
        after: [form(tokens.end), form(tokens.end + 1)],
        is_italic: sentence.is_italic(&tokens),
        last_word_recurs,
    }
}
