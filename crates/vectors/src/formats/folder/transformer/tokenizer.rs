//! Reads a tokeniser's vocabulary, from `tokenizer.json` or else from BERT's `vocab.txt`.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::Path;

use phrasemark_io::internal::Context;
use phrasemark_io::{Error, Result};
use serde::Deserialize;
use serde_json::Value;

use super::spelling::{CONTINUATION, Convention, Token, respell};
use super::{TOKEN_LIST, TOKENIZER};
use crate::formats::folder::part;

/// SentencePiece's usual stand-in for a space.
const METASPACE: char = '▁';
/// Tokens that are special even where no file says so.
const SPECIAL_TOKENS: [&str; 10] = [
    "[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "<pad>", "<unk>", "<s>", "</s>", "<mask>",
];

#[derive(Deserialize)]
struct Tokenizer {
    model: Model,
    #[serde(default)]
    added_tokens: Vec<AddedToken>,
    #[serde(default)]
    pre_tokenizer: Value,
    #[serde(default)]
    decoder: Value,
}

#[derive(Deserialize)]
struct Model {
    vocab: Vocab,
    unk_token: Option<String>,
    unk_id: Option<usize>,
    continuing_subword_prefix: Option<String>,
    end_of_word_suffix: Option<String>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "the vocabulary is neither a map of ids nor a list of scores"
)]
enum Vocab {
    /// WordPiece, BPE and WordLevel give each token's id.
    Ids(HashMap<String, usize>),
    /// Unigram lists its tokens in order of id, each with a score.
    Scores(Vec<(String, f64)>),
}

#[derive(Deserialize)]
struct AddedToken {
    id: usize,
    content: String,
    #[serde(default)]
    special: bool,
}

/// The tokens that stand for text, in order of id, and spelled as WordPiece does.
pub(super) fn read(model: &Path) -> Result<Vec<Token>> {
    let json = model.join(TOKENIZER);
    let list = model.join(TOKEN_LIST);
    if !json.exists() && list.exists() {
        return read_list(&list);
    }
    if !json.exists() {
        let problem = "is missing from the model's folder; download it, or make it with a fast \
            tokeniser's `save_pretrained`";
        return Err(Error::in_file(json, problem));
    }
    read_json(&json)
}

fn read_list(path: &Path) -> Result<Vec<Token>> {
    let mut text = String::new();
    part::open(path)?
        .read_to_string(&mut text)
        .context("read it", path)?;
    let mut pieces = numbered(text.lines().map(String::from));
    pieces.retain(|piece| !is_reserved(&piece.text));
    Ok(respell(
        pieces,
        Vec::new(),
        &Convention::ContinuationPrefix(CONTINUATION.into()),
    ))
}

fn read_json(path: &Path) -> Result<Vec<Token>> {
    let tokenizer: Tokenizer = part::read_json(path)?;
    let model = &tokenizer.model;
    if model
        .end_of_word_suffix
        .as_ref()
        .is_some_and(|suffix| !suffix.is_empty())
    {
        let problem = "marks where words end and not where they start, as CLIP's tokeniser does; \
            use a model with a WordPiece, SentencePiece or byte-level vocabulary";
        return Err(Error::in_file(path, problem));
    }
    let mut pieces = model.vocab.tokens();
    let convention = tokenizer.convention(&pieces);

    let special = tokenizer.added_tokens.iter().filter(|token| token.special);
    let mut special_ids: HashSet<usize> = special.map(|token| token.id).collect();
    special_ids.extend(model.unk_id);
    let is_text = |token: &Token| {
        !special_ids.contains(&token.id)
            && model.unk_token.as_ref() != Some(&token.text)
            && !is_reserved(&token.text)
    };

    // An added token that the model also has is spelled by the model's convention.
    let piece_ids: HashSet<usize> = pieces.iter().map(|piece| piece.id).collect();
    let mut added_words = Vec::new();
    for added in &tokenizer.added_tokens {
        let word = Token {
            id: added.id,
            text: added.content.clone(),
        };
        if is_text(&word) && !piece_ids.contains(&word.id) {
            added_words.push(word);
        }
    }
    pieces.retain(is_text);
    Ok(respell(pieces, added_words, &convention))
}

impl Tokenizer {
    fn convention(&self, pieces: &[Token]) -> Convention {
        if let Some(prefix) = &self.model.continuing_subword_prefix
            && !prefix.is_empty()
        {
            return Convention::ContinuationPrefix(prefix.clone());
        }
        if self.stage("ByteLevel").is_some() {
            return Convention::ByteLevel;
        }
        let replacement = self
            .stage("Metaspace")
            .and_then(|stage| stage["replacement"].as_str()?.chars().next());
        // Llama's tokenisers put the mark in with a normaliser, and have no such stage.
        let mark = replacement.unwrap_or(METASPACE);
        if pieces.iter().any(|piece| piece.text.starts_with(mark)) {
            Convention::StartMark(mark)
        } else {
            Convention::WholeWords
        }
    }

    /// The pre-tokeniser or decoder of a type.
    fn stage(&self, kind: &str) -> Option<&Value> {
        find_stage(&self.pre_tokenizer, kind).or_else(|| find_stage(&self.decoder, kind))
    }
}

/// Searches a stage, which may be a sequence of others.
fn find_stage<'a>(stage: &'a Value, kind: &str) -> Option<&'a Value> {
    if stage["type"] == kind {
        return Some(stage);
    }
    let members = stage["pretokenizers"]
        .as_array()
        .or(stage["decoders"].as_array())?;
    members.iter().find_map(|member| find_stage(member, kind))
}

impl Vocab {
    /// The tokens in order of id.
    fn tokens(&self) -> Vec<Token> {
        match self {
            Self::Scores(scores) => numbered(scores.iter().map(|(text, _)| text.clone())),
            Self::Ids(ids) => {
                let mut tokens = Vec::new();
                for (text, &id) in ids {
                    tokens.push(Token {
                        id,
                        text: text.clone(),
                    });
                }
                tokens.sort();
                tokens
            }
        }
    }
}

fn numbered(texts: impl Iterator<Item = String>) -> Vec<Token> {
    texts
        .enumerate()
        .map(|(id, text)| Token { id, text })
        .collect()
}

/// Whether a token is special, a spare such as `[unused7]`, or a raw byte such as `<0x0A>`.
fn is_reserved(text: &str) -> bool {
    let is_number_between = |start: &str, end: char, radix: u32| {
        let number = text
            .strip_prefix(start)
            .and_then(|rest| rest.strip_suffix(end));
        number.is_some_and(|number| u32::from_str_radix(number, radix).is_ok())
    };
    SPECIAL_TOKENS.contains(&text)
        || is_number_between("[unused", ']', 10)
        || is_number_between("<unused", '>', 10)
        || is_number_between("<0x", '>', 16)
}
