//! The configuration's JSON Schema, for editors.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::{Config, Moment};

const AUDIT_PATH: &str = "The file that gets a line for each call, relative to this one. \
    Without it, orders-http writes to stderr and orders-stdio keeps no log.";

impl Config {
    /// The JSON Schema of the whole file, in draft 7, which TOML editors read.
    pub fn schema() -> Value {
        let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(without_null));
        let mut schema = settings.into_generator().into_root_schema_for::<Self>().to_value();
        schema["title"] = "orders.toml".into();
        schema["properties"]["http"] = json!({ "description": "The settings of orders-http.", "type": "object" });
        schema["properties"]["audit"] = json!({
            "description": "The audit log.",
            "type": "object",
            "additionalProperties": false,
            "properties": { "path": { "description": AUDIT_PATH, "type": "string" } },
        });
        // Its default exists for feeds that we make ourselves.
        schema["definitions"]["FeedConfig"]["required"] = json!(["source"]);
        schema
    }
}

/// TOML has no null, so an editor mustn't offer one.
fn without_null(schema: &mut Schema) {
    for (key, null) in [("type", json!("null")), ("enum", Value::Null), ("anyOf", json!({ "type": "null" }))] {
        if let Some(Value::Array(choices)) = schema.get_mut(key) {
            choices.retain(|choice| *choice != null);
        }
    }
    if let Some([only]) = schema.get("type").and_then(Value::as_array).map(Vec::as_slice) {
        schema.insert("type".to_owned(), only.clone());
    }
    if schema.get("default").is_some_and(Value::is_null) {
        schema.remove("default");
    }
}

/// A date may be written without quotes. JSON Schema has no type for that, so this says only what it isn't.
impl JsonSchema for Moment {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Moment".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "not": { "type": ["number", "boolean", "array"] } })
    }
}
