//! A JSON Schema as a flat list of fields, for a person to read.

use serde_json::Value;

pub(super) struct Field {
    /// Such as `items[].sku`.
    pub(super) path: String,
    pub(super) kind: String,
    pub(super) required: bool,
    pub(super) meaning: String,
}

/// Every property of an object, each followed by those inside it.
pub(super) fn fields(object: &Value) -> Vec<Field> {
    fields_under("", object)
}

fn fields_under(prefix: &str, object: &Value) -> Vec<Field> {
    let mut fields = Vec::new();
    for (name, schema) in object["properties"].as_object().into_iter().flatten() {
        let path = format!("{prefix}{name}");
        let inner = match schema.get("items") {
            Some(item) => fields_under(&format!("{path}[]."), item),
            None => fields_under(&format!("{path}."), schema),
        };
        let required = members(&object["required"]).any(|required| required == name);
        fields.push(Field { path, kind: kind(schema), required, meaning: meaning(schema) });
        fields.extend(inner);
    }
    fields
}

fn kind(schema: &Value) -> String {
    match (schema.get("items"), schema["type"].as_str()) {
        (Some(item), _) => format!("list of {}s", kind(item)),
        (None, Some(name)) => name.to_owned(),
        (None, None) => members(&schema["anyOf"]).map(kind).collect::<Vec<_>>().join(" or "),
    }
}

/// The description, then what the schema's keywords add to it.
fn meaning(schema: &Value) -> String {
    let mut sentences =
        Vec::from_iter(schema["description"].as_str().map(|text| text.trim_end_matches('.').to_owned()));
    let choices: Vec<_> = members(&schema["enum"]).map(literal).collect();
    if !choices.is_empty() {
        sentences.push(format!("One of {}", choices.join(", ")));
    }
    if let (Some(least), Some(most)) = (schema.get("minimum"), schema.get("maximum")) {
        sentences.push(format!("From {least} to {most}"));
    }
    for (keyword, label) in [("pattern", "Matches"), ("default", "By default")] {
        sentences.extend(schema.get(keyword).map(|value| format!("{label} {}", literal(value))));
    }
    sentences.into_iter().map(|sentence| sentence + ".").collect::<Vec<_>>().join(" ")
}

fn literal(value: &Value) -> String {
    value.as_str().map_or_else(|| format!("`{value}`"), |text| format!("`{text}`"))
}

fn members(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn nested_fields_follow_their_parent_with_their_constraints() {
        let item = json!({ "type": "object", "required": ["qty"], "properties": {
            "qty": { "type": "integer", "description": "How many", "minimum": 1, "maximum": 9, "default": 1 },
            "kind": { "type": "string", "enum": ["physical", "virtual"] },
        }});
        let order = json!({ "required": ["paid_at"], "properties": {
            "items": { "type": "array", "items": item },
            "paid_at": { "anyOf": [{ "type": "string" }, { "type": "null" }], "description": "When." },
        }});
        let fields = fields(&order);
        let rows: Vec<_> = fields.iter().map(|it| (&*it.path, &*it.kind, it.required, &*it.meaning)).collect();
        assert_eq!(
            rows,
            [
                ("items", "list of objects", false, ""),
                ("items[].qty", "integer", true, "How many. From 1 to 9. By default `1`."),
                ("items[].kind", "string", false, "One of `physical`, `virtual`."),
                ("paid_at", "string or null", true, "When."),
            ]
        );
    }
}
