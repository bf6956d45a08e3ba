//! The YAML between two `---` lines at the top of a Markdown file.

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

/// What we read of it. Other keys belong to other programs.
#[derive(Default)]
pub(super) struct FrontMatter {
    pub(super) title: Option<String>,
    pub(super) tags: Vec<String>,
}

/// The front matter, and the text after it.
pub(super) fn split(text: &str) -> Result<(FrontMatter, &str), String> {
    let opened = text.trim_start().split_once('\n').filter(|(first, rest)| is_fence(first) && starts_with_key(rest));
    let Some((_, rest)) = opened else { return Ok((FrontMatter::default(), text)) };
    let mut end = 0;
    for line in rest.split_inclusive('\n') {
        if is_fence(line) {
            return Ok((parse(&rest[..end])?, rest[end + line.len()..].trim_start_matches('\n')));
        }
        end += line.len();
    }
    Err("its front matter is never closed; end it with a line of ---".to_owned())
}

/// Tags that were written as one text.
pub(super) fn split_tags(tags: &str) -> impl Iterator<Item = String> {
    tags.split([',', '，', '、', ';', '；']).map(str::to_owned)
}

fn is_fence(line: &str) -> bool {
    line.trim_end() == "---"
}

/// Tells front matter from a page that opens with a horizontal rule.
fn starts_with_key(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    first.and_then(|line| line.split_once([':', '：'])).is_some_and(|(key, _)| !key.trim_end().contains(' '))
}

/// Reads events rather than values, so that `title: 2026.10` stays as it was written.
fn parse(yaml: &str) -> Result<FrontMatter, String> {
    let (mut parser, mut read) = (Parser::new_from_str(yaml), FrontMatter::default());
    let (mut depth, mut key) = (0_usize, None::<String>);
    loop {
        let (event, _) = parser.next_token().map_err(|error| {
            let (line, cause) = (error.marker().line() + 1, error.info());
            format!(
                "its front matter is not valid YAML at line {line} ({cause}); put quotes around a text with a colon"
            )
        })?;
        match event {
            Event::StreamEnd => return Ok(read),
            Event::Scalar(..) if depth == 0 => {
                return Err("its front matter isn't `key: value` lines; use a plain colon and a space".to_owned());
            }
            Event::Scalar(name, ..) if depth == 1 && key.is_none() => {
                key = Some(name.to_lowercase());
                continue;
            }
            Event::Scalar(value, TScalarStyle::Plain, ..) if value == "~" || value == "null" => {}
            Event::Scalar(value, ..) => match key.as_deref() {
                Some("title") if depth == 1 => read.title = Some(value),
                Some("tags") => read.tags.extend(split_tags(&value)),
                _ => {}
            },
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            _ => {}
        }
        if depth == 1 {
            key = None;
        }
    }
}
