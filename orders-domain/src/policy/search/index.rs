//! An inverted index of the documents' passages.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use smol_str::SmolStr;

use super::terms::scan;
use crate::policy::Doc;

/// A longer section is indexed in parts, so that words which are far apart don't count as found together.
const PASSAGE_BYTES: usize = 1000;

const HEADING_WEIGHT: f32 = 2.0;
const OUTER_HEADING_WEIGHT: f32 = 0.5;
const TITLE_WEIGHT: f32 = 2.0;
const TAG_WEIGHT: f32 = 0.7;

/// BM25's `b`: how far a text's length discounts its words.
const LENGTH_DISCOUNT: f32 = 0.6;
/// The lengths at which words count in full.
const USUAL_PASSAGE_BYTES: f32 = 300.0;
const USUAL_TITLE_BYTES: f32 = 30.0;

pub(in crate::policy) struct Index {
    pub(super) docs: Vec<Arc<Doc>>,
    pub(super) passages: Vec<Passage>,
    pub(super) postings: HashMap<SmolStr, Postings>,
}

pub(super) struct Passage {
    pub(super) doc: usize,
    pub(super) section: usize,
    pub(super) span: Range<usize>,
}

/// Where one term is, and how heavily.
#[derive(Default)]
pub(super) struct Postings {
    /// By passage: in its text and its headings.
    pub(super) passages: Vec<(usize, f32)>,
    /// By document: in its title and tags.
    pub(super) labels: Vec<(usize, f32)>,
}

impl Index {
    pub(in crate::policy) fn new(docs: &[Arc<Doc>]) -> Self {
        let mut index = Self { docs: docs.to_vec(), passages: Vec::new(), postings: HashMap::default() };
        for (place, doc) in docs.iter().enumerate() {
            index.add_labels(place, doc);
            index.add_sections(place, doc);
        }
        index
    }

    /// A word counts once in the title and once in the tags: five codes with REFUND in them say no more than one.
    fn add_labels(&mut self, place: usize, doc: &Doc) {
        let title_weight = TITLE_WEIGHT * brevity(&doc.title, USUAL_TITLE_BYTES);
        for (text, weight) in [(&doc.title, title_weight), (&doc.tags.join(" "), TAG_WEIGHT)] {
            let mut terms = foldhash::HashSet::default();
            scan(text, |term, _, _| terms.extend([SmolStr::new(term)]));
            terms.into_iter().for_each(|term| add(&mut self.postings.entry(term).or_default().labels, place, weight));
        }
    }

    fn add_sections(&mut self, place: usize, doc: &Doc) {
        let mut outer = Vec::<(usize, &str)>::new();
        for (number, section) in doc.sections.iter().enumerate() {
            outer.retain(|(level, _)| *level < section.level);
            let name = section.name.as_deref().unwrap_or_default();
            let has_subsections =
                doc.sections.get(number + 1).is_some_and(|next| number == 0 || next.level > section.level);
            if !has_subsections || !doc.content[section.body.clone()].trim().is_empty() {
                for span in passages(&doc.content, section.body.clone()) {
                    let text = &doc.content[span.clone()];
                    self.add_text(text, brevity(text, USUAL_PASSAGE_BYTES));
                    self.add_text(name, HEADING_WEIGHT);
                    outer.iter().for_each(|(_, name)| self.add_text(name, OUTER_HEADING_WEIGHT));
                    self.passages.push(Passage { doc: place, section: number, span });
                }
            }
            outer.push((section.level, name));
        }
    }

    /// Adds to the passage that is about to be pushed.
    fn add_text(&mut self, text: &str, weight: f32) {
        let passage = self.passages.len();
        scan(text, |term, _, _| add(&mut self.postings.entry(term.into()).or_default().passages, passage, weight));
    }
}

/// What a word counts for in a text of this length.
fn brevity(text: &str, usual_bytes: f32) -> f32 {
    1.0 / (1.0 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * (text.len() as f32 / usual_bytes).max(0.5))
}

fn add(list: &mut Vec<(usize, f32)>, place: usize, weight: f32) {
    match list.last_mut() {
        Some((last, sum)) if *last == place => *sum += weight,
        _ => list.push((place, weight)),
    }
}

/// At least one part, each ending with a paragraph, a line, a sentence or a word where it can.
fn passages(content: &str, mut rest: Range<usize>) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    while rest.len() > PASSAGE_BYTES {
        let window = &content[rest.start..content.floor_char_boundary(rest.start + PASSAGE_BYTES)];
        let mut ends =
            ["\n\n", "\n", "。", ". ", "，", " "].iter().filter_map(|end| Some(window.rfind(end)? + end.len()));
        let length = ends.find(|length| *length > PASSAGE_BYTES / 4).unwrap_or(window.len());
        parts.push(rest.start..rest.start + length);
        rest.start += length;
    }
    parts.push(rest);
    parts
}
