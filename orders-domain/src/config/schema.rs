//! The configuration's JSON Schema, for editors.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::{Config, Moment};

impl Config {
    /// The JSON Schema of the file, without the sections that other crates own.
    pub fn schema() -> Value {
        let mut schema = settings().into_generator().into_root_schema_for::<Self>().to_value();
        schema["title"] = "orders.toml".into();
        // Its default exists for feeds that we make ourselves.
        schema["definitions"]["FeedConfig"]["required"] = json!(["source"]);
        schema
    }
}

/// The schema of a section that another crate owns, for adding to [`Config::schema`].
pub fn section_schema<T: JsonSchema>() -> Value {
    let settings = settings().with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.to_value()
}

/// Draft 7 is what TOML editors read.
fn settings() -> SchemaSettings {
    SchemaSettings::draft07().with_transform(RecursiveTransform(without_null))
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
