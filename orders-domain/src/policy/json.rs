//! A JSON file of documents.

use serde::Deserialize;
use serde_json::Value;

use super::Doc;
use super::front_matter::{FrontMatter, split_tags};

#[derive(Deserialize)]
#[serde(expecting = "an object")]
struct Entry {
    id: Value,
    title: Option<String>,
    content: String,
    #[serde(default)]
    tags: Value,
}

pub(super) fn read(text: &str) -> Result<Vec<Doc>, String> {
    let entries: Vec<Entry> = serde_json::from_str(text).map_err(|error| {
        format!("{error}; give a folder of Markdown files, or a JSON file of [{{id, title, content, tags}}]")
    })?;
    let docs = entries.into_iter().zip(1..);
    docs.map(|(entry, number)| entry.into_doc().map_err(|problem| format!("document {number}: {problem}"))).collect()
}

impl Entry {
    fn into_doc(self) -> Result<Doc, String> {
        let id = text(self.id).ok_or("its id must be a string or a whole number")?;
        let tags = match self.tags {
            Value::Null => Some(Vec::new()),
            Value::String(tags) => Some(split_tags(&tags).collect()),
            Value::Array(tags) => tags.into_iter().map(text).collect(),
            _ => None,
        };
        let tags = tags.ok_or("its tags must be a list of strings")?;
        Doc::new(id.trim(), FrontMatter { title: self.title, tags }, &self.content)
    }
}

fn text(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text),
        Value::Number(number) if !number.is_f64() => Some(number.to_string()),
        _ => None,
    }
}
