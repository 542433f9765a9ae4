//! Respells any tokeniser's pieces as WordPiece does: `play` starts a word, and `##ing` goes on with
//! one.

use std::collections::HashSet;

pub(super) const CONTINUATION: &str = "##";

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Token {
    pub id: usize,
    pub text: String,
}

/// How a vocabulary shows where words start.
pub(super) enum Convention {
    /// WordPiece: a piece that does not start a word has this prefix.
    ContinuationPrefix(String),
    /// SentencePiece: a piece that starts a word has this mark, in place of the space.
    StartMark(char),
    /// GPT-2: each character stands for a byte, and a piece that starts a word has its space.
    ByteLevel,
    /// Every token is a word.
    WholeWords,
}

/// A token without its convention's marks.
struct Piece {
    id: usize,
    text: String,
    starts_word: bool,
}

impl Convention {
    /// Gives nothing for a token that is only a part of a character.
    fn parse(&self, token: Token) -> Option<Piece> {
        let text = match self {
            Self::ByteLevel => decode_bytes(&token.text)?,
            _ => token.text,
        };
        let unmarked = match self {
            Self::ContinuationPrefix(prefix) => text.strip_prefix(prefix),
            Self::StartMark(mark) => text.strip_prefix(*mark),
            Self::ByteLevel => text.strip_prefix(' '),
            Self::WholeWords => None,
        };
        let starts_word = if self.marks_starts() {
            unmarked.is_some()
        } else {
            unmarked.is_none()
        };
        let mut text = unmarked.unwrap_or(&text).to_owned();
        if let Self::StartMark(mark) = self {
            text = text.replace(*mark, " ");
        }
        Some(Piece {
            id: token.id,
            text,
            starts_word,
        })
    }

    fn marks_starts(&self) -> bool {
        matches!(self, Self::StartMark(_) | Self::ByteLevel)
    }
}

impl Piece {
    /// Whether it could be a part of a word, and its new spelling would not be misread.
    fn is_usable(&self) -> bool {
        let has_space = self
            .text
            .contains(|c: char| c.is_whitespace() || c.is_control());
        let looks_like_continuation = self.starts_word && self.text.starts_with(CONTINUATION);
        !(self.text.is_empty()
            || has_space
            || looks_like_continuation
            || self.text.starts_with('\u{feff}'))
    }

    /// Whether it is punctuation or one character, which a text may well have as a word of its own.
    fn can_stand_alone(&self) -> bool {
        let is_one_character = self.text.chars().count() == 1;
        let is_punctuation = !self.text.contains(char::is_alphanumeric);
        (is_one_character || is_punctuation) && !self.text.starts_with(CONTINUATION)
    }
}

/// Respells a model's `tokens`, and follows them with `added_words`, which have no marks.
pub(super) fn respell(
    tokens: Vec<Token>,
    added_words: Vec<Token>,
    convention: &Convention,
) -> Vec<Token> {
    let marked = tokens
        .into_iter()
        .filter_map(|token| convention.parse(token));
    let added = added_words
        .into_iter()
        .filter_map(|word| Convention::WholeWords.parse(word));
    let pieces: Vec<Piece> = marked.chain(added).filter(Piece::is_usable).collect();
    let starts = pieces.iter().filter(|piece| piece.starts_word);
    let word_starts: HashSet<&str> = starts.map(|piece| piece.text.as_str()).collect();

    let mut respelled = Vec::new();
    let mut seen = HashSet::new();
    let mut push = |id: usize, text: String| {
        if seen.insert(text.clone()) {
            respelled.push(Token { id, text });
        }
    };
    for piece in &pieces {
        if piece.starts_word {
            push(piece.id, piece.text.clone());
            continue;
        }
        // A comma never follows a space, so T5 has none that starts a word. The model reads a lone
        // one as a space and then this piece.
        if convention.marks_starts()
            && piece.can_stand_alone()
            && !word_starts.contains(piece.text.as_str())
        {
            push(piece.id, piece.text.clone());
        }
        push(piece.id, format!("{CONTINUATION}{}", piece.text));
    }
    respelled
}

/// Undoes GPT-2's spelling of bytes, if they make whole characters.
fn decode_bytes(text: &str) -> Option<String> {
    let bytes: Option<Vec<u8>> = text.chars().map(byte_of).collect();
    String::from_utf8(bytes?).ok()
}

/// A byte that prints in Latin-1 stands for itself. The others, in order, take the characters from
/// U+0100 on.
fn byte_of(character: char) -> Option<u8> {
    let prints = |byte: &u8| matches!(byte, b'!'..=b'~' | 0xa1..=0xac | 0xae..=0xff);
    match u8::try_from(character) {
        Ok(byte) => Some(byte).filter(prints),
        Err(_) => (0..=u8::MAX)
            .filter(|byte| !prints(byte))
            .nth(character as usize - 0x100),
    }
}
