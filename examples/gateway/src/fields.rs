//! The fields of a chat request that are not for the template.

use std::collections::BTreeMap;

use axum::http::StatusCode;
use chat_template::reply::Tools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::error::ApiError;

/// What goes upstream as it came. Other fields could change the prompt or the form of the output.
const PASSED_ON: [&str; 18] = [
    "cache_salt",
    "frequency_penalty",
    "ignore_eos",
    "logit_bias",
    "min_p",
    "min_tokens",
    "model",
    "presence_penalty",
    "repeat_penalty",
    "repetition_penalty",
    "response_format",
    "seed",
    "stop",
    "stop_token_ids",
    "temperature",
    "top_k",
    "top_p",
    "user",
];

/// The top-level fields of a request, not yet parsed. None is null.
pub(crate) struct Fields<'b>(BTreeMap<String, &'b RawValue>);

/// How the client wants its reply.
pub(crate) struct Wishes {
    pub(crate) model: String,
    pub(crate) stream: bool,
    pub(crate) include_usage: bool,
}

#[derive(Deserialize)]
struct StreamOptions {
    include_usage: Option<bool>,
}

#[derive(Serialize)]
struct CompletionRequest<'a, P> {
    prompt: P,
    /// Null if the client set none: left out, it means 16.
    max_tokens: Option<u64>,
    stream: bool,
    stream_options: Value,
    /// The template writes its own BOS.
    add_special_tokens: bool,
    /// The markers of reasoning and calls may be special tokens.
    skip_special_tokens: bool,
    #[serde(flatten)]
    passed_on: BTreeMap<&'a str, &'a RawValue>,
}

impl<'b> Fields<'b> {
    pub(crate) fn new(body: &'b [u8]) -> Result<Self, ApiError> {
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let mut fields: BTreeMap<String, &RawValue> = serde_json::from_slice(body)
            .map_err(|cause| ApiError::new(StatusCode::BAD_REQUEST, cause))?;
        fields.retain(|_, value| value.get() != "null");
        Ok(Self(fields))
    }

    pub(crate) fn wishes(&self) -> Result<Wishes, ApiError> {
        if self.get::<u64>("n")?.is_some_and(|count| count != 1) {
            return Err(ApiError::invalid("n", "this gateway gives one choice"));
        }
        if self.get("logprobs")? == Some(true) {
            return Err(ApiError::invalid("logprobs", "this gateway gives none"));
        }
        let options = self.get::<StreamOptions>("stream_options")?;
        Ok(Wishes {
            model: self.get("model")?.unwrap_or_default(),
            stream: self.get("stream")?.unwrap_or(false),
            include_usage: options.and_then(|options| options.include_usage).unwrap_or(false),
        })
    }

    pub(crate) fn tools(&self) -> Result<Tools, ApiError> {
        let tools = self.get("tools").transpose().or_else(|| self.get("functions").transpose());
        tools.unwrap_or_else(|| Ok(Tools::default()))
    }

    /// The body for `/v1/completions`.
    pub(crate) fn upstream_body(&self, prompt: impl Serialize) -> Result<Vec<u8>, ApiError> {
        let passed_on = PASSED_ON.iter().filter_map(|&name| Some((name, *self.0.get(name)?)));
        let request = CompletionRequest {
            prompt,
            max_tokens: self.get("max_completion_tokens")?.or(self.get("max_tokens")?),
            stream: true,
            stream_options: json!({"include_usage": true}),
            add_special_tokens: false,
            skip_special_tokens: false,
            passed_on: passed_on.collect(),
        };
        serde_json::to_vec(&request)
            .map_err(|cause| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, cause))
    }

    fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, ApiError> {
        // Going through a value leaves out a line and column that would count from the field.
        let parse =
            |json: &&RawValue| serde_json::from_str::<Value>(json.get()).and_then(T::deserialize);
        self.0.get(name).map(parse).transpose().map_err(|cause| ApiError::invalid(name, cause))
    }
}
