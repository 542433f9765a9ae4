//! Wikipedia's articles in memory, as numbered words with their links and emphasis.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use phrasemark::corpus::internal::{self as wikitext, MarkedParagraph, Markup, overlaps};
use phrasemark::corpus::{Located, Overlap, locate};
use phrasemark_runtime::internal::compact::{Case, Key, KeyKind, fold};
use rayon::prelude::*;

/// The articles that are parsed at once.
const BATCH: usize = 200;
/// A longer sentence is a list that lost its layout.
const MAX_SENTENCE: usize = 150;

/// The number of a word as it is written.
pub type WordId = u32;
/// The number of a word's folded spelling.
pub type FormId = u32;
/// The number of a title that is linked to.
pub type TargetId = u32;

/// Numbers strings in the order in which they come.
#[derive(Default)]
pub struct Numbering {
    numbers: HashMap<String, u32>,
    pub texts: Vec<String>,
}

impl Numbering {
    fn add(&mut self, text: &str) -> u32 {
        self.number(text).unwrap_or_else(|| {
            let number = self.texts.len() as u32;
            self.numbers.insert(text.into(), number);
            self.texts.push(text.into());
            number
        })
    }

    pub fn number(&self, text: &str) -> Option<u32> {
        self.numbers.get(text).copied()
    }
}

#[derive(Clone, Copy)]
pub struct Word {
    pub form: FormId,
    pub case: Case,
}

/// How a folded word is used.
#[derive(Clone, Copy)]
pub struct Form {
    pub key: Key,
    pub count: u32,
    /// Its count after a sentence's first word, where capitals mean something.
    pub within: u32,
    /// How many of those are in title case.
    pub title: u32,
    /// How many are in upper case.
    pub upper: u32,
}

impl Form {
    /// How often it has a capital within a sentence. A word that was never there gets a half.
    pub fn capital_share(&self) -> f32 {
        ((self.title + self.upper) as f32 + 0.1) / (self.within as f32 + 0.2)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum MarkKind {
    Link(TargetId),
    Italics,
    Bold,
}

pub struct Mark {
    /// There is at least one.
    pub tokens: Range<usize>,
    pub kind: MarkKind,
}

pub struct Sentence {
    pub words: Vec<WordId>,
    pub marks: Vec<Mark>,
    pub starts_paragraph: bool,
}

impl Sentence {
    pub fn links(&self) -> impl Iterator<Item = (Range<usize>, TargetId)> {
        self.marks.iter().filter_map(|mark| match mark.kind {
            MarkKind::Link(target) => Some((mark.tokens.clone(), target)),
            _ => None,
        })
    }

    /// The runs of tokens that have one kind of emphasis.
    pub fn marked(&self, kind: MarkKind) -> impl Iterator<Item = Range<usize>> {
        let marks = self.marks.iter().filter(move |mark| mark.kind == kind);
        marks.map(|mark| mark.tokens.clone())
    }

    pub fn is_italic(&self, tokens: &Range<usize>) -> bool {
        self.marked(MarkKind::Italics)
            .any(|italics| italics.start <= tokens.start && tokens.end <= italics.end)
    }
}

pub struct Article {
    /// There is at least one.
    pub sentences: Vec<Sentence>,
    pub infobox: Option<String>,
    pub categories: Vec<String>,
    /// The name of a template's field, and a link in it.
    pub field_links: Vec<(String, TargetId)>,
}

#[derive(Default)]
pub struct Corpus {
    pub articles: Vec<Article>,
    pub spellings: Numbering,
    pub words: Vec<Word>,
    pub folded: Numbering,
    pub forms: Vec<Form>,
    pub titles: Numbering,
    pub overlapping_articles: u64,
    pub repeated_paragraphs: u64,
}

/// An article, with the sentences of each of its paragraphs.
struct Parsed {
    article: wikitext::Article,
    sentences: Vec<Vec<Located>>,
}

impl Corpus {
    /// Reads articles of wikitext, without those that repeat `held_out` text. They are put in the
    /// order of their digests, so that the order in an archive changes nothing.
    pub fn new(mut sources: Vec<String>, held_out: &Overlap) -> Self {
        sources.par_sort_by_cached_key(|source| *blake3::hash(source.as_bytes()).as_bytes());
        let mut corpus = Self::default();
        let mut seen = HashSet::default();
        for batch in sources.chunks(BATCH) {
            let parsed: Vec<_> = batch
                .par_iter()
                .map(|source| parse(source, held_out))
                .collect();
            for article in parsed {
                match article {
                    Some(article) => corpus.add_article(article, &mut seen),
                    None => corpus.overlapping_articles += 1,
                }
            }
        }
        corpus
    }

    fn add_article(&mut self, parsed: Parsed, seen: &mut HashSet<blake3::Hash>) {
        let Parsed {
            article,
            sentences: located,
        } = parsed;
        let mut sentences = Vec::new();
        for (paragraph, located) in article.paragraphs.iter().zip(located) {
            if !seen.insert(blake3::hash(paragraph.text.as_bytes())) {
                self.repeated_paragraphs += 1;
                continue;
            }
            let short = located
                .iter()
                .filter(|sentence| sentence.tokens.len() <= MAX_SENTENCE);
            for (index, sentence) in short.enumerate() {
                sentences.push(Sentence {
                    words: self.add_words(&sentence.tokens),
                    marks: self.add_marks(sentence, paragraph),
                    starts_paragraph: index == 0,
                });
            }
        }
        if sentences.is_empty() {
            return;
        }
        let links = article.field_links.into_iter();
        let field_links = links
            .map(|link| (link.field, self.titles.add(&link.target)))
            .collect();
        self.articles.push(Article {
            sentences,
            infobox: article.infobox,
            categories: article.categories,
            field_links,
        });
    }

    fn add_words(&mut self, tokens: &[String]) -> Vec<WordId> {
        let mut words = Vec::with_capacity(tokens.len());
        let mut is_within = false;
        for token in tokens {
            let id = self.add_word(token);
            let Word { form, case } = self.word(id);
            let form = &mut self.forms[form as usize];
            form.count += 1;
            if is_within {
                form.within += 1;
                form.title += u32::from(case == Case::Title);
                form.upper += u32::from(case == Case::Upper);
            }
            is_within = (is_within || case != Case::None) && token != "\"" && token != ":";
            words.push(id);
        }
        words
    }

    fn add_word(&mut self, token: &str) -> WordId {
        let id = self.spellings.add(token);
        if id as usize == self.words.len() {
            let form = self.folded.add(&fold(token).collect::<String>());
            if form as usize == self.forms.len() {
                let key = Key::of(KeyKind::Word, fold(token));
                self.forms.push(Form {
                    key,
                    count: 0,
                    within: 0,
                    title: 0,
                    upper: 0,
                });
            }
            self.words.push(Word {
                form,
                case: Case::of(token),
            });
        }
        id
    }

    /// The marks that lie within a sentence. A token that a mark only touches belongs to it.
    fn add_marks(&mut self, sentence: &Located, paragraph: &MarkedParagraph) -> Vec<Mark> {
        let places = &sentence.places;
        let whole = places[0].start..places[places.len() - 1].end;
        let mut marks = Vec::new();
        for (bytes, markup) in &paragraph.marks {
            let start = places.partition_point(|place| place.end <= bytes.start);
            let end = places.partition_point(|place| place.start < bytes.end);
            if start < end && whole.start <= bytes.start + 1 && bytes.end <= whole.end + 1 {
                let kind = match markup {
                    Markup::Link(title) => MarkKind::Link(self.titles.add(title)),
                    Markup::Italics => MarkKind::Italics,
                    Markup::Bold => MarkKind::Bold,
                };
                marks.push(Mark {
                    tokens: start..end,
                    kind,
                });
            }
        }
        marks
    }

    pub fn sentences(&self) -> impl Iterator<Item = &Sentence> {
        self.articles.iter().flat_map(|article| &article.sentences)
    }

    pub fn tokens(&self) -> usize {
        self.sentences().map(|sentence| sentence.words.len()).sum()
    }

    pub fn word(&self, word: WordId) -> Word {
        self.words[word as usize]
    }

    pub fn text(&self, word: WordId) -> &str {
        &self.spellings.texts[word as usize]
    }

    /// Some words with spaces between.
    pub fn join(&self, words: &[WordId]) -> String {
        let texts: Vec<&str> = words.iter().map(|&word| self.text(word)).collect();
        texts.join(" ")
    }

    pub fn folded_text(&self, word: WordId) -> &str {
        &self.folded.texts[self.word(word).form as usize]
    }

    pub fn form(&self, word: WordId) -> &Form {
        &self.forms[self.word(word).form as usize]
    }

    pub fn is_capitalised(&self, word: WordId) -> bool {
        self.word(word).case.is_capitalised()
    }

    pub fn title(&self, target: TargetId) -> &str {
        &self.titles.texts[target as usize]
    }
}

fn parse(source: &str, held_out: &Overlap) -> Option<Parsed> {
    let article = wikitext::Article::parse(source);
    let paragraphs = article.paragraphs.iter();
    let sentences: Vec<Vec<Located>> = paragraphs
        .map(|paragraph| locate(&paragraph.text))
        .collect();
    let tokens = sentences
        .iter()
        .flatten()
        .flat_map(|sentence| &sentence.tokens);
    let is_held_out = overlaps(held_out, tokens.map(String::as_str));
    (!is_held_out).then_some(Parsed { article, sentences })
}
