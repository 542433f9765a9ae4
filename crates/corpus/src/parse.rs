//! All the work on one piece that can run in parallel: parsing, marking phrases and filtering.

use phrasemark_io::Result;

use crate::markup;
use crate::options::ReadOptions;
use crate::paragraph::Paragraph;
use crate::phrase_list::PhraseList;
use crate::piece::Piece;
use crate::text::{Text, tokenise};

/// The first half of the BLAKE3 digest of a paragraph's text.
pub(crate) type ParagraphDigest = [u8; 16];

/// Whether a paragraph is kept.
pub(crate) enum Filter {
    Keep,
    /// Keep it unless a paragraph with this digest came before.
    KeepOnce(ParagraphDigest),
    Drop,
}

pub(crate) struct Parsed {
    pub text: Text,
    /// There is one for each paragraph of the text.
    pub filters: Vec<Filter>,
    /// How many phrases the user's list marked.
    pub listed_phrases: u64,
    /// How many articles or paragraphs are dropped for repeating evaluation text.
    pub overlapping: u64,
}

pub(crate) fn parse(piece: &Piece, options: &ReadOptions) -> Result<Parsed> {
    let mut text = markup::parse(piece, options.text_field.as_deref())?;
    if options.carry {
        carry_links(piece, &mut text);
    }
    let listed_phrases = options.phrases.mark(&mut text);

    // An article is dropped whole, and other text by the paragraph.
    let is_article = piece.is_article();
    if is_article && options.exclude.overlaps(text.all_tokens()) {
        return Ok(Parsed {
            text: Text::default(),
            filters: Vec::new(),
            listed_phrases: 0,
            overlapping: 1,
        });
    }
    let mut filters = Vec::with_capacity(text.paragraph_count());
    let mut overlapping = 0;
    for paragraph in text.paragraphs() {
        if !is_article && options.exclude.overlaps(paragraph.tokens()) {
            overlapping += 1;
            filters.push(Filter::Drop);
        } else if options.drop_repeats {
            filters.push(Filter::KeepOnce(digest(paragraph)));
        } else {
            filters.push(Filter::Keep);
        }
    }
    Ok(Parsed {
        text,
        filters,
        listed_phrases,
        overlapping,
    })
}

/// Marks an article's title throughout, and each of its phrases from that phrase's paragraph on.
fn carry_links(piece: &Piece, text: &mut Text) {
    if !piece.is_article() {
        log::warn!(
            "links are carried only within articles of wikitext, WikiExtractor's output, HTML or \
             Markdown, and some of the corpus is none of those"
        );
        return;
    }
    let mut seen = PhraseList::default();
    seen.add_phrase(&tokenise(piece.title(&text.title)));
    for index in 0..text.paragraph_count() {
        for unit in text.paragraph(index).units() {
            if unit.is_phrase() {
                let words: Vec<&str> = unit.tokens().collect();
                seen.add_phrase(&words);
            }
        }
        seen.mark_paragraph(text, index);
    }
}

fn digest(paragraph: Paragraph) -> ParagraphDigest {
    let hash = blake3::hash(paragraph.source().as_bytes());
    std::array::from_fn(|index| hash.as_bytes()[index])
}
