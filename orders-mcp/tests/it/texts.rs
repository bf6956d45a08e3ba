//! The languages say the same things.

use std::collections::{BTreeMap, BTreeSet};

use orders_domain::Lang;
use orders_domain::internal::Texts;

const ENGLISH: &str = include_str!("../../texts/en.ftl");
const CHINESE: &str = include_str!("../../texts/zh.ftl");
const REPORT_ENGLISH: &str = include_str!("../../texts/report/en.ftl");
const REPORT_CHINESE: &str = include_str!("../../texts/report/zh.ftl");
const CARD_ENGLISH: &str = include_str!("../../texts/card/en.ftl");
const CARD_CHINESE: &str = include_str!("../../texts/card/zh.ftl");

/// Each `message` or `message.attribute` that has a text, with its variables.
fn messages(source: &str) -> BTreeMap<String, BTreeSet<&str>> {
    let (mut messages, mut message, mut id) = (BTreeMap::<_, BTreeSet<_>>::new(), "", String::new());
    for line in source.lines().filter(|line| !line.starts_with('#')) {
        let mut text = line;
        if let Some((name, rest)) = line.split_once(" =") {
            if !name.starts_with(' ') {
                message = name;
            }
            id = if name == message { name.to_owned() } else { format!("{message}{}", name.trim()) };
            text = rest;
        }
        if !text.is_empty() {
            let variables = text.split("{ $").skip(1).filter_map(|rest| rest.split(' ').next());
            messages.entry(id.clone()).or_default().extend(variables);
        }
    }
    messages
}

#[test]
fn both_languages_have_the_same_messages_and_variables() {
    assert_eq!(messages(ENGLISH), messages(CHINESE));
    assert_eq!(messages(REPORT_ENGLISH), messages(REPORT_CHINESE));
    assert_eq!(messages(CARD_ENGLISH), messages(CARD_CHINESE));
    assert_eq!(messages(ENGLISH)["not-found.order_id"], BTreeSet::from(["id"]));
}

#[test]
fn every_message_parses() {
    for (lang, source) in [
        (Lang::En, ENGLISH),
        (Lang::Zh, CHINESE),
        (Lang::En, REPORT_ENGLISH),
        (Lang::Zh, REPORT_CHINESE),
        (Lang::En, CARD_ENGLISH),
        (Lang::Zh, CARD_CHINESE),
    ] {
        let texts = Texts::new(lang, source);
        for (id, variables) in messages(source) {
            let values: Vec<_> = variables.iter().map(|name| (*name, "value")).collect();
            let text = texts.format(&id, &values);
            assert!(text != id && !text.contains('{'), "{id}: {text}");
        }
    }
}
