//! Turns text into terms, the same way for documents and queries.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Anything longer is a link or a picture in base64.
const MAX_WORD_BYTES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The stem of a word, a number, or a whole code such as `card_expired`.
    Word,
    /// A Chinese character.
    Character,
    /// Two Chinese characters in a row. Most words are two long, so pairs need no dictionary.
    Pair,
}

/// Lower case, plain width and no accents.
pub(in crate::policy) fn fold(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { text.chars().flat_map(fold_char).collect() }
}

fn fold_char(character: char) -> impl Iterator<Item = char> {
    [character].into_iter().nfkd().filter(|c| !is_combining_mark(*c)).flat_map(char::to_lowercase)
}

/// Han and kana, which are written without spaces.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30fa}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}')
}

/// Tells `found` each term of `text`, and the bytes that it came from.
pub(super) fn scan(text: &str, found: impl FnMut(&str, Kind, Range<usize>)) {
    let stemmer = Stemmer::create(Algorithm::English);
    let mut scanner = Scanner { found, stemmer, word: String::new(), word_span: 0..0, previous: None };
    for (at, character) in text.char_indices() {
        let span = at..at + character.len_utf8();
        if character.is_ascii() || is_unspaced(character) {
            scanner.push(character.to_ascii_lowercase(), span);
        } else {
            fold_char(character).for_each(|folded| scanner.push(folded, span.clone()));
        }
    }
    scanner.end_word();
}

struct Scanner<F> {
    found: F,
    stemmer: Stemmer,
    word: String,
    word_span: Range<usize>,
    /// The Chinese character just before, and where it starts.
    previous: Option<(char, usize)>,
}

impl<F: FnMut(&str, Kind, Range<usize>)> Scanner<F> {
    fn push(&mut self, character: char, span: Range<usize>) {
        let previous = self.previous.take();
        if is_unspaced(character) {
            self.end_word();
            if let Some((first, start)) = previous {
                (self.found)(&String::from_iter([first, character]), Kind::Pair, start..span.end);
            }
            self.previous = Some((character, span.start));
            (self.found)(character.encode_utf8(&mut [0; 4]), Kind::Character, span);
        } else if character.is_alphanumeric() || character == '_' {
            self.word_span = if self.word.is_empty() { span } else { self.word_span.start..span.end };
            self.word.push(character);
        } else {
            self.end_word();
        }
    }

    fn end_word(&mut self) {
        let word = self.word.trim_matches('_');
        if word.len() <= MAX_WORD_BYTES {
            if word.contains('_') {
                (self.found)(word, Kind::Word, self.word_span.clone());
            }
            for part in word.split('_').filter(|part| !part.is_empty()) {
                (self.found)(&self.stemmer.stem(part), Kind::Word, self.word_span.clone());
            }
        }
        self.word.clear();
    }
}
