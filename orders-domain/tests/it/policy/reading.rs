//! Files become documents, follow edits, and are named by findings.

use std::fs;
use std::time::Duration;

use orders_domain::internal::{Config, ShopInternals};
use orders_domain::{Access, DocsError, Shop};
use serde_json::{Value, json};

use super::{library, try_library};
use crate::support::{ALL, Fixture, finding};

async fn listed(shop: &Fixture) -> Value {
    shop.shop.docs(ALL).await.unwrap().iter().map(|doc| json!([doc.id, doc.title, doc.tags])).collect()
}

async fn named(shop: &Fixture) -> Value {
    finding(&shop.diagnose("A1").await, "REFUND_REJECTED").unwrap()["docs"].clone()
}

#[tokio::test]
async fn a_title_is_the_front_matters_or_the_first_heading_or_the_files_name() {
    let shop = library(&[
        ("docs/a.md", "---\nauthor: { title: Dr }\ntitle: \"Refunds: rules\"\ntags:\n  - x\n  - 618\n---\n# Other"),
        ("docs/b.MD", "---\nTitle:\ntags: 退款，退货\n---\n```\n# code\n```\nThe *real* one\n===\n"),
        ("docs/eu/售后 须知.markdown", "---\n\nA rule above, and text.\n"),
        ("docs/.git/c.md", "hidden"),
        ("docs/logo.png", "\0"),
    ]);
    let expected = json!([
        ["a", "Refunds: rules", ["x", "618"]],
        ["b", "The real one", ["退款", "退货"]],
        ["eu/售后 须知", "售后 须知", []]
    ]);
    assert_eq!(listed(&shop).await, expected);
    assert_eq!(shop.shop.doc(ALL, " A.md").await.unwrap().content, "# Other");
}

#[tokio::test]
async fn a_json_file_may_have_numeric_ids_and_no_tags() {
    let file =
        r#"[{"id": 7, "title": "Seven", "content": "a"}, {"id": "x/y", "content": "b", "tags": ["t"], "more": 1}]"#;
    let shop = try_library("d.json", &[("d.json", format!("\u{feff}{file}"))]).unwrap();
    assert_eq!(listed(&shop).await, json!([["7", "Seven", []], ["x/y", "y", ["t"]]]));
}

#[tokio::test]
async fn a_file_reads_the_same_however_it_was_saved() {
    let text = "---\ntitle: 退货运费\ntags: [运费]\n---\n## 运费险\n\n满九十九元的订单赠送一次退货运费险。\n";
    let clean = library(&[("docs/a.md", text)]).shop.doc(ALL, "a").await.unwrap();
    for saved in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        encoding_rs::GBK.encode(text).0.into_owned(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(library(&[("docs/a.md", saved)]).shop.doc(ALL, "a").await.unwrap(), clean);
    }
}

#[tokio::test]
async fn a_section_has_its_subsections_and_a_name_of_its_own() {
    let shop = library(&[("docs/a.md", "# EU\n## Fees\n1\n# US\n## Fees\n2\n")]);
    let doc = shop.shop.doc(ALL, "a").await.unwrap();
    assert_eq!([doc.section("eu"), doc.section("Fees (2)")], [Some("# EU\n## Fees\n1\n"), Some("## Fees\n2\n")]);
}

#[tokio::test]
async fn the_next_call_sees_an_edit_an_addition_and_a_deletion() {
    let shop = library(&[("docs/a.md", "zebra")]);
    for word in ["zebra", "llama", "koala"] {
        shop.write("docs/a.md", word);
        assert_eq!(shop.found(word).await, ["a"]);
    }
    shop.write("docs/b.md", "koala");
    assert_eq!(shop.found("koala").await, ["a", "b"]);
    fs::remove_file(shop.folder.path().join("docs/a.md")).unwrap();
    assert_eq!(shop.found("koala").await, ["b"]);
    assert_eq!(shop.shop.doc(ALL, "a").await, Err(DocsError::NotFound));
}

#[tokio::test]
async fn a_finding_names_the_documents_with_its_reason_then_its_code() {
    let shop = library(&[
        ("docs/a.md", "---\ntags: [refund_rejected]\n---\n# Any failure"),
        ("docs/b.md", "---\ntags: [REFUND_REJECTED, CARD_EXPIRED]\n---\n# Cards"),
        ("docs/c.md", "# Only mentions REFUND_REJECTED"),
    ]);
    assert_eq!(named(&shop).await, json!([{ "id": "b", "title": "Cards" }, { "id": "a", "title": "Any failure" }]));

    shop.write("docs/b.md", "---\ntags: [never closed");
    tokio::time::sleep(Duration::from_millis(1100)).await;
    assert_eq!(named(&shop).await, Value::Null);

    shop.write("docs/b.md", "# Untagged");
    tokio::time::sleep(Duration::from_millis(1100)).await;
    assert_eq!(named(&shop).await, json!([{ "id": "a", "title": "Any failure" }]));
}

#[tokio::test]
async fn a_customer_gets_no_document() {
    let shop = Shop::open(Config::demo().unwrap()).unwrap();
    let customer = Access::all_orders().only_customer("C-10233");
    assert_eq!(shop.doc(&customer, "refunds").await, Err(DocsError::StaffOnly));
    assert_eq!(shop.search_docs(&customer, "refund", 1).await.unwrap_err(), DocsError::StaffOnly);
    for (access, count) in [(&customer, 0), (ALL, 1)] {
        assert_eq!(shop.diagnose(access, "ORD2026090142").await.unwrap().findings[0].docs.len(), count);
    }
}
