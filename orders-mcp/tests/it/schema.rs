//! Validates a result against an output schema. It knows only the keywords that every client does, and fails on any
//! other. It is stricter than JSON Schema in one way: a field that the schema doesn't name is a fault.

use serde_json::Value;

pub(crate) fn assert_satisfies(value: &Value, schema: &Value, path: &str) {
    if let Err(fault) = check(value, schema, path) {
        panic!("{fault}");
    }
}

fn check(value: &Value, schema: &Value, path: &str) -> Result<(), String> {
    for (keyword, rule) in schema.as_object().unwrap() {
        let rules = || rule.as_array().unwrap().iter();
        let holds = match keyword.as_str() {
            "type" => has_type(value, rule.as_str().unwrap()),
            "enum" => rules().any(|choice| choice == value),
            "anyOf" => rules().any(|schema| check(value, schema, path).is_ok()),
            "minimum" => value.as_f64() >= rule.as_f64(),
            "maximum" => value.as_f64() <= rule.as_f64(),
            "maxLength" => value.as_str().map(|text| text.chars().count() as u64) <= rule.as_u64(),
            "required" => rules().all(|name| value.get(name.as_str().unwrap()).is_some()),
            "items" => {
                value.as_array().into_iter().flatten().try_for_each(|item| check(item, rule, path))?;
                true
            }
            "properties" => {
                for (name, field) in value.as_object().into_iter().flatten() {
                    let path = format!("{path}.{name}");
                    check(field, rule.get(name).ok_or(format!("{path} isn't in the schema"))?, &path)?;
                }
                true
            }
            _ => panic!("{path}: a schema with {keyword}: {rule}"),
        };
        if !holds {
            return Err(format!("{path}: {value} breaks {keyword}: {rule}"));
        }
    }
    Ok(())
}

fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}
