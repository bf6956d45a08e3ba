//! `search_docs`, `get_doc` and the documents as resources.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::host::{Host, folder, server, text};

fn library(files: &[(&str, &str)]) -> (Host, TempDir) {
    let docs = folder(files);
    (Host::local(server(&["--docs", text(docs.path())])), docs)
}

async fn read(host: &mut Host, uri: &Value) -> String {
    host.result("resources/read", json!({ "uri": uri })).await["contents"][0]["text"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn a_hit_leads_to_its_section_and_a_finding_to_its_policy() {
    let mut host = Host::demo("zh");
    let hit = host.call("search_docs", json!({ "query": "运费险" })).await.unwrap()["docs"][0].clone();
    let section = host.call("get_doc", json!({ "id": hit["id"], "section": hit["section"] })).await.unwrap();
    assert_eq!(section["content"], format!("## 运费险\n\n{}\n", hit["snippet"].as_str().unwrap()));
    let error = host.call("get_doc", json!({ "id": hit["id"], "section": "other" })).await.unwrap_err();
    assert!(error.contains("Who pays; Shipping insurance"), "{error}");

    let diagnosis = host.about("diagnose_order", "ORD2026090142").await;
    assert_eq!(
        diagnosis["findings"][0]["docs"],
        json!([{ "id": "failed-refunds", "title": "Failed refunds 退款失败" }])
    );
    let report = read(&mut host, &json!("orders://orders/ORD2026090142")).await;
    assert!(report.contains("政策：Failed refunds 退款失败 (`failed-refunds`)"), "{report}");
}

#[tokio::test]
async fn an_empty_result_says_why() {
    let bare = Host::over(&[("orders.csv", "order_id,status,amount\n")], &[]);
    for (mut host, why) in [(Host::demo("en"), "No document has"), (bare, "--docs")] {
        let found = host.call("search_docs", json!({ "query": "\"zebra*" })).await.unwrap();
        assert!(found["docs"] == json!([]) && found["note"].as_str().unwrap().contains(why), "{found}");
    }
}

#[tokio::test]
async fn a_megabyte_comes_in_pages_that_join_to_the_whole() {
    for piece in ["A line of policy.\n", "退款政策", "\"", "\\\u{1}🎧"] {
        let whole = piece.repeat((1 << 20) / piece.len());
        let (mut host, _docs) = library(&[("big.md", &whole)]);
        let (mut joined, mut cursor) = (String::new(), Value::Null);
        loop {
            let page = host.call("get_doc", json!({ "id": "big", "cursor": cursor })).await.unwrap();
            joined += page["content"].as_str().unwrap();
            cursor = page["next_cursor"].clone();
            if cursor.is_null() {
                break;
            }
        }
        assert!(joined == whole, "{piece}");
        let resource = read(&mut host, &json!("orders://docs/big")).await;
        assert!(resource.starts_with(piece) && resource.contains("get_doc"));
    }
}

#[tokio::test]
async fn a_cursor_fits_only_the_text_that_it_came_from() {
    let long = "a".repeat(40_000);
    let (mut host, docs) = library(&[("a.md", &long), ("b.md", &long)]);
    let cursor = host.call("get_doc", json!({ "id": "a" })).await.unwrap()["next_cursor"].clone();
    let error = host.call("get_doc", json!({ "id": "b", "cursor": cursor })).await.unwrap_err();
    assert!(error.starts_with("Invalid cursor"), "{error}");
    fs::write(docs.path().join("a.md"), "b".repeat(40_000)).unwrap();
    let error = host.call("get_doc", json!({ "id": "a", "cursor": cursor })).await.unwrap_err();
    assert!(error.contains("was edited"), "{error}");
}

#[tokio::test]
async fn every_document_is_a_listed_resource_in_place_of_the_demos() {
    let (mut host, docs) = library(&[("a 50% 退#.md", "odd")]);
    (0..120).for_each(|number| fs::write(docs.path().join(format!("n{number}.md")), "plain").unwrap());
    let first = host.result("resources/list", json!({})).await;
    let second = host.result("resources/list", json!({ "cursor": first["nextCursor"] })).await;
    let counts = [&first, &second].map(|page| page["resources"].as_array().unwrap().len());
    assert_eq!((counts, second.get("nextCursor")), ([101, 21], None));
    assert_eq!(first["resources"][1]["uri"], "orders://docs/a%2050%25%20%E9%80%80%23");
    assert_eq!(read(&mut host, &first["resources"][1]["uri"]).await, "odd");
    for id in ["refunds", "..%2Fa", "%FF"] {
        let answer = host.request("resources/read", json!({ "uri": format!("orders://docs/{id}") })).await;
        assert!(answer["error"]["message"].as_str().unwrap().starts_with("No document"), "{answer}");
    }
}

#[tokio::test]
async fn a_broken_library_is_an_error_that_names_the_file() {
    let (mut host, _docs) = library(&[("bad.md", "---\ntitle: A\n")]);
    for (tool, arguments) in [("search_docs", json!({ "query": "refund" })), ("get_doc", json!({ "id": "bad" }))] {
        let error = host.call(tool, arguments).await.unwrap_err();
        assert!(error.contains("bad.md: its front matter is never closed"), "{error}");
    }
    let listed = host.result("resources/list", json!({})).await;
    assert!(listed["resources"][1]["title"].as_str().unwrap().contains("bad.md"), "{listed}");
    assert_eq!(host.about("diagnose_order", "ORD2026090142").await["findings"][0].get("docs"), None);
}
