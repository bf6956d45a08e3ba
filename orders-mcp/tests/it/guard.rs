//! The guard's duties, shown on tools that misbehave. The server must carry on after each.

use std::future::pending;
use std::time::Duration;

use orders_domain::internal::ShopInternals;
use orders_mcp::{Tool, build_server};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::mpsc;

use crate::host::{Host, folder, load, server, text};

#[derive(Deserialize, Serialize, JsonSchema)]
struct Nothing {}

/// A tool that never answers, and reports when its work starts and when it is dropped.
fn stuck() -> (Tool, mpsc::UnboundedReceiver<&'static str>) {
    struct Work(mpsc::UnboundedSender<&'static str>);
    impl Drop for Work {
        fn drop(&mut self) {
            self.0.send("dropped").unwrap();
        }
    }
    let (sender, events) = mpsc::unbounded_channel();
    let tool = Tool::new("stuck", move |_, _: Nothing| {
        let work = Work(sender.clone());
        async move {
            work.0.send("started").unwrap();
            Ok(pending::<Nothing>().await)
        }
    });
    (tool, events)
}

async fn assert_carries_on(host: &mut Host) {
    assert_eq!(host.about("get_order", "ORD2026090142").await["amount"], "486.00");
}

#[tokio::test]
async fn late_work_is_dropped_and_answered() {
    let (tool, mut events) = stuck();
    let mut setup = load(&[]).unwrap();
    setup.shop.warm_up().await;
    setup.settings.deadline = Duration::from_millis(50);
    let mut host = Host::local(build_server(setup.shop, setup.settings).with_tools([tool]));

    assert!(host.call("stuck", json!({})).await.unwrap_err().starts_with("No answer came within 0.05 s"));
    assert_eq!([events.try_recv(), events.try_recv()], [Ok("started"), Ok("dropped")]);
    assert_carries_on(&mut host).await;
}

#[tokio::test]
async fn cancelled_work_is_dropped() {
    let (tool, mut events) = stuck();
    let mut host = Host::local(server(&[]).with_tools([tool]));
    host.tools().await;

    let id = host.send("tools/call", json!({ "name": "stuck" })).await;
    assert_eq!(events.recv().await, Some("started"));
    host.write(json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } })).await;
    let well_before_the_deadline = Duration::from_secs(10);
    assert_eq!(tokio::time::timeout(well_before_the_deadline, events.recv()).await, Ok(Some("dropped")));
    assert_carries_on(&mut host).await;
}

#[tokio::test]
async fn a_panic_is_answered_without_its_words() {
    fn explode() -> Nothing {
        panic!("Access denied for user reader")
    }
    let before_its_future = Tool::new("early", |_, _: Nothing| std::future::ready(Ok(explode())));
    let inside_it = Tool::new("late", async |_, _: Nothing| {
        tokio::task::yield_now().await;
        Ok(explode())
    });
    let mut host = Host::local(server(&[]).with_tools([before_its_future, inside_it]));
    for tool in ["early", "late"] {
        let error = host.call(tool, json!({})).await.unwrap_err();
        assert!(error.starts_with("The server failed") && !error.contains("reader"), "{error}");
    }
    assert_carries_on(&mut host).await;
}

#[tokio::test]
async fn an_answer_may_fill_the_budget_and_no_more() {
    #[derive(Deserialize, JsonSchema)]
    struct Size {
        bytes: usize,
    }
    #[derive(Serialize, JsonSchema)]
    struct Filler {
        x: String,
    }
    let fill = Tool::new("fill", async |_, size: Size| Ok(Filler { x: "x".repeat(size.bytes - r#"{"x":""}"#.len()) }));
    let mut host = Host::local(server(&[]).with_tools([fill]));

    assert_eq!(host.call("fill", json!({ "bytes": 32_000 })).await.unwrap().to_string().len(), 32_000);
    assert!(host.call("fill", json!({ "bytes": 32_001 })).await.unwrap_err().contains("over the limit"));
    assert_carries_on(&mut host).await;
}

#[tokio::test]
async fn a_resource_is_held_to_the_budget_too() {
    let codes = (0..400).map(|n| format!("[codes.OWN_{n}]\nmeaning = '{0}'\naction = '{0}'\n", "word ".repeat(10)));
    let config = "[sources.files]\npath = 'orders.csv'\n".to_owned() + &codes.collect::<String>();
    let files = folder(&[("orders.toml", &config), ("orders.csv", "order_id,status,amount\n")]);
    let mut host = Host::local(server(&["--config", text(&files.path().join("orders.toml"))]));

    let response = host.request("resources/read", json!({ "uri": "orders://sop/aftersale-codes" })).await;
    assert!(response["error"]["message"].as_str().unwrap().contains("over the limit"));
}
