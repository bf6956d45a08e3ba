//! What a search finds, and in which order.

use orders_domain::internal::{Config, ShopInternals};
use orders_domain::{Lang, Shop};

use super::{library, try_library};
use crate::support::{ALL, Fixture};

fn demo(lang: Lang) -> Shop {
    let mut config = Config::demo().unwrap();
    config.set_lang(lang);
    Shop::open(config).unwrap()
}

/// Holds a shop to the mark: the right document first for 80% of the questions, and in the first three for 95%.
async fn assert_answers(shop: &Shop, questions: &str) {
    let (mut asked, mut first, mut in_three) = (0, 0, 0);
    for (question, answer) in questions.lines().filter_map(|line| line.split_once('\t')) {
        let found: Vec<_> = shop.search_docs(ALL, question, 3).await.unwrap().into_iter().map(|hit| hit.id).collect();
        let rank = found.iter().position(|id| id == answer);
        if rank != Some(0) {
            eprintln!("{question}: expected {answer}, found {found:?}");
        }
        (asked, first, in_three) =
            (asked + 1, first + usize::from(rank == Some(0)), in_three + usize::from(rank.is_some()));
    }
    eprintln!("{}: of {asked}, {first} first and {in_three} in the first three", shop.lang());
    assert!(asked >= 20 && first * 100 >= asked * 80 && in_three * 100 >= asked * 95);
}

#[tokio::test]
async fn the_demos_questions_find_their_documents() {
    for lang in [Lang::En, Lang::Zh] {
        assert_answers(&demo(lang), include_str!("questions.tsv")).await;
    }
}

#[tokio::test]
async fn another_shops_questions_find_their_documents() {
    let grocer = try_library("docs.json", &[("docs.json", include_str!("grocer.json"))]).unwrap();
    assert_answers(&grocer.shop, include_str!("grocer.tsv")).await;
}

#[tokio::test]
async fn the_handbook_is_found_but_after_the_shops_own_policy() {
    let shop = library(&[("docs/money.md", "We refund within a week.")]);
    assert_eq!(shop.found("refund").await, ["money", "orders-handbook"]);
    assert_eq!(shop.found("What does REFUND_STUCK mean?").await[0], "orders-handbook");
    assert_eq!(shop.shop.doc(ALL, "orders-handbook").await.unwrap().content, shop.shop.handbook());
    assert_eq!(demo(Lang::En).search_docs(ALL, "CARD_EXPIRED", 1).await.unwrap()[0].id, "failed-refunds");
}

#[tokio::test]
async fn forms_case_and_width_dont_matter_and_syntax_is_text() {
    let shop =
        library(&[("docs/a.md", "One engraving per café mug, ＶＩＰ only. 满额赠券。"), ("docs/b.md", "电子秤")]);
    let forms = ["engraved", "ENGRAVINGS", "ｍｕｇｓ", "vip", "cafe", "券", "有赠券吗"];
    for query in forms.into_iter().chain(["\"mug", "mug*", "NEAR(mug", "-mug", "title:mug^", "mug'; --"]) {
        assert_eq!(shop.found(query).await.first().map(String::as_str), Some("a"), "{query}");
    }
    for query in ["", "\"", "*", "-", "(", "\0", "mu*", "量子力学"] {
        assert_eq!(shop.found(query).await, [""; 0], "{query}");
    }
}

#[tokio::test]
async fn a_hit_has_its_best_section_and_the_text_around_the_match() {
    let (english, chinese) = ("Nothing to see here. ".repeat(200), "无关内容".repeat(500));
    let text = format!(
        "# Pets\n## Cats\n{english}\n## Dogs\n{english}A muzzle is needed. {english}\n## 鸟\n{chinese}鹦鹉{chinese}"
    );
    let Fixture { shop, folder: _kept } = library(&[("docs/pets.md", text)]);
    for (query, section, shown) in [("muzzles", "Dogs", "A muzzle is needed."), ("鹦鹉", "鸟", "鹦鹉")] {
        let hits = shop.search_docs(ALL, query, 10).await.unwrap();
        let [hit] = hits.as_slice() else { panic!("{hits:?}") };
        assert_eq!(hit.section.as_deref(), Some(section));
        assert!(hit.snippet.contains(shown) && hit.snippet.starts_with('…') && hit.snippet.len() < 400, "{hit:?}");
    }
}

#[tokio::test]
async fn any_markdown_can_be_searched_and_each_section_read() {
    let pieces =
        ["# ", "## ", "\n", "\n\n", "===", "> ", "- ", "```", "mug ", "退款", "㍿", "é", "_", "\t", "\r", "<b>"];
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = || (0..random.usize(..600)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
    let docs: Vec<_> = (0..100).map(|id| serde_json::json!({ "id": id, "content": text() + "\n\nmug" })).collect();
    let Fixture { shop, folder: _kept } =
        try_library("d.json", &[("d.json", serde_json::json!(docs).to_string())]).unwrap();
    let hits = shop.search_docs(ALL, "mug 退款 株式", 200).await.unwrap();
    assert!(hits.len() >= 100);
    for hit in hits {
        let doc = shop.doc(ALL, &hit.id).await.unwrap();
        assert!(hit.section.is_none_or(|name| doc.section(&name).is_some()), "{doc:?}");
    }
}
