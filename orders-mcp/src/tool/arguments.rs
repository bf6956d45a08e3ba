//! Checks a call's arguments against the tool's input schema, which rmcp publishes but doesn't enforce.
//!
//! Models write `"5"` for 5 and `1001` for `"1001"`, so what has one reading is converted. Errors never repeat a
//! value: it may be a phone number, or 60 KB long.

use orders_domain::internal::Texts;
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde_json::{Number, Value};

use super::schema;
use crate::error::{ErrorKind, ToolError, excerpt};

/// Beyond this a float no longer holds every digit, so a long id would silently become another.
const LARGEST_EXACT_FLOAT: f64 = 9_007_199_254_740_991.0;

/// The arguments that a tool takes, read once from its input schema.
#[derive(Debug)]
pub(crate) struct Parameters(Vec<Parameter>);

#[derive(Debug)]
struct Parameter {
    name: String,
    required: bool,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Text(Range),
    Choice(Vec<String>),
    Integer(Range),
    Number(Range),
    Boolean,
    /// Left for the argument's own type to judge.
    Other,
}

/// Inclusive bounds on a number, or on a text's length.
#[derive(Debug)]
struct Range {
    min: Option<f64>,
    max: Option<f64>,
}

impl Parameters {
    pub(crate) fn of<Args: JsonSchema>() -> Self {
        Self::from_schema(&schema::of_arguments::<Args>())
    }

    pub(super) fn from_schema(schema: &JsonObject) -> Self {
        let required = schema.get("required").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let parameters = properties.map(|(name, property)| Parameter {
            name: name.clone(),
            required: required.iter().any(|required| required == name),
            kind: Kind::of(property),
        });
        Self(parameters.collect())
    }

    /// Converts `arguments` in place to the types of the schema, or names the first that doesn't fit.
    pub(crate) fn check(&self, arguments: &mut JsonObject, texts: &Texts) -> Result<(), ToolError> {
        let invalid = |message| Err(ToolError::new(ErrorKind::InvalidArgument, message));

        if let Some(unknown) = arguments.keys().find(|name| self.0.iter().all(|known| known.name != **name)) {
            let known = self.0.iter().map(|known| known.name.as_str()).collect::<Vec<_>>().join(", ");
            return invalid(texts.format("argument-unknown", &[("name", &excerpt(unknown, 24)), ("known", &known)]));
        }
        for Parameter { name, required, kind } in &self.0 {
            // Models that must fill in every argument write null or "" for those they don't want.
            match arguments.get_mut(name).filter(|value| !value.is_null() && (*required || **value != "")) {
                None if *required => return invalid(texts.format("argument-missing", &[("name", name)])),
                None => drop(arguments.swap_remove(name)),
                Some(value) => {
                    if kind.convert(value).is_none() {
                        let expected = kind.describe(texts);
                        return invalid(texts.format("argument-wrong", &[("name", name), ("expected", &expected)]));
                    }
                }
            }
        }
        Ok(())
    }
}

impl Kind {
    fn of(property: &Value) -> Self {
        let range = |min: &str, max: &str| Range { min: property[min].as_f64(), max: property[max].as_f64() };
        match (property["type"].as_str(), property["enum"].as_array()) {
            (Some("string"), Some(choices)) => {
                Self::Choice(choices.iter().filter_map(Value::as_str).map(String::from).collect())
            }
            (Some("string"), None) => Self::Text(range("minLength", "maxLength")),
            (Some("integer"), _) => Self::Integer(range("minimum", "maximum")),
            (Some("number"), _) => Self::Number(range("minimum", "maximum")),
            (Some("boolean"), _) => Self::Boolean,
            _ => Self::Other,
        }
    }

    /// Rewrites `value` as this kind; `None` if it can't be read as one.
    fn convert(&self, value: &mut Value) -> Option<()> {
        match self {
            Self::Text(length) => {
                if let Value::Number(number) = value {
                    *value = whole(number)?.to_string().into();
                }
                length.admit(value.as_str()?.chars().count() as f64)?;
            }
            Self::Choice(choices) => {
                let given = value.as_str()?.trim();
                let exact = choices.iter().find(|choice| *choice == given);
                let choice = exact.or_else(|| choices.iter().find(|choice| choice.eq_ignore_ascii_case(given)))?;
                *value = choice.as_str().into();
            }
            Self::Integer(range) => {
                let integer = whole(&number(value)?)?;
                range.admit(integer.as_f64()?)?;
                *value = integer.into();
            }
            Self::Number(range) => {
                let number = number(value)?;
                range.admit(number.as_f64()?)?;
                *value = number.into();
            }
            Self::Boolean => *value = value.as_bool().or_else(|| value.as_str()?.trim().parse().ok())?.into(),
            Self::Other => {}
        }
        Some(())
    }

    fn describe(&self, texts: &Texts) -> String {
        match self {
            Self::Text(length) => length.describe(texts, "expected-text", "expected-length"),
            Self::Choice(choices) => texts.format("expected-choice", &[("choices", &choices.join(", "))]),
            Self::Integer(range) => range.describe(texts, "expected-integer", "expected-range"),
            Self::Number(range) => range.describe(texts, "expected-number", "expected-range"),
            Self::Boolean => texts.get("expected-boolean"),
            Self::Other => String::new(),
        }
    }
}

impl Range {
    fn admit(&self, value: f64) -> Option<()> {
        (self.min.is_none_or(|min| min <= value) && self.max.is_none_or(|max| value <= max)).then_some(())
    }

    fn describe(&self, texts: &Texts, what: &str, bounded: &str) -> String {
        let bounds = match (self.min, self.max) {
            (None, None) => return texts.get(what),
            (Some(min), None) => format!("≥ {min}"),
            (None, Some(max)) => format!("≤ {max}"),
            (Some(min), Some(max)) => {
                texts.format("expected-between", &[("min", &min.to_string()), ("max", &max.to_string())])
            }
        };
        texts.format(bounded, &[("what", &texts.get(what)), ("bounds", &bounds)])
    }
}

fn number(value: &Value) -> Option<Number> {
    value.as_number().cloned().or_else(|| value.as_str()?.trim().parse().ok())
}

fn whole(number: &Number) -> Option<Number> {
    if !number.is_f64() {
        return Some(number.clone());
    }
    let float = number.as_f64()?;
    (float.fract() == 0.0 && float.abs() <= LARGEST_EXACT_FLOAT).then(|| (float as i64).into())
}
