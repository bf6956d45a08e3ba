//! A program's own tools, served through the library under its `[http]` section.

use std::fs;

use clap::Parser;
use orders_http::{Config, Service};
use orders_mcp::{Call, Flags, Scope, Tool, ToolError, build_server};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::either_transport::{Era, folder};

const TOKEN: &str = "a-token-that-only-this-test-knows";

#[derive(Parser)]
struct Cli {
    #[command(flatten)]
    flags: Flags,
}

#[derive(serde::Deserialize, serde::Serialize, schemars::JsonSchema)]
struct Message {
    text: String,
}

async fn greet(call: Call, message: Message) -> Result<Message, ToolError> {
    Ok(Message { text: format!("{}, {}", message.text, call.caller().subject()) })
}

async fn broken(_: Call, _: Message) -> Result<Message, ToolError> {
    panic!("the handler's own words")
}

#[tokio::test]
async fn they_have_the_same_tokens_scopes_audit_and_panic_guard() {
    let config = format!(
        "currency = 'CNY'\nsources.files.path = 'orders.csv'\naudit.path = 'audit.jsonl'\n\
         [http]\nlisten = '127.0.0.1:0'\n[[http.tokens]]\nname = 'support'\nsha256 = '{}'\nscopes = ['orders:read']\n",
        hex::encode(Sha256::digest(TOKEN))
    );
    let files = folder(&[("orders.toml", &config), ("orders.csv", "order_id,status,amount\nA1,paid,5\n")]);
    let cli = Cli::parse_from(["program", "--config", files.path().join("orders.toml").to_str().unwrap()]);
    let setup = cli.flags.load().unwrap();
    let config = Config::from_section(setup.http).unwrap();
    let tools =
        [Tool::new("greet", greet), Tool::new("broken", broken), Tool::new("secret", greet).requires(Scope::Pii)];
    let server = build_server(setup.shop, setup.settings).with_tools(tools);
    let listener = orders_http::bind(&config).await.unwrap();
    let url = format!("http://{}/mcp", listener.local_addr().unwrap());
    tokio::spawn(Service::new(server, &config, listener).unwrap().run(std::future::pending()));

    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    let call = async |token: &str, tool: &str| {
        let body = Era::Initialize.request(1, "tools/call", json!({ "name": tool, "arguments": { "text": "Hello" } }));
        http.post(&url).bearer_auth(token).json(&body).send().await.unwrap()
    };
    assert_eq!(call("a-wrong-token", "greet").await.status(), 401);
    assert_eq!(call(TOKEN, "secret").await.status(), 403);
    let failed: Value = call(TOKEN, "broken").await.json().await.unwrap();
    assert!(failed["result"]["isError"] == true && !failed.to_string().contains("own words"), "{failed}");
    let greeted: Value = call(TOKEN, "greet").await.json().await.unwrap();
    assert_eq!(greeted["result"]["structuredContent"], json!({ "text": "Hello, support" }));

    let log = fs::read_to_string(files.path().join("audit.jsonl")).unwrap();
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let rows = lines.map(|line| json!(["subject", "tool", "outcome"].map(|key| &line[key])));
    let expected = json!([
        [null, null, "unauthenticated"],
        ["support", "secret", "denied"],
        ["support", "broken", "internal"],
        ["support", "greet", "ok"],
    ]);
    assert_eq!(rows.collect::<Value>(), expected);
}
