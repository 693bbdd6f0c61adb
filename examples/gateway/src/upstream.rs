//! Calls the engine's `/v1/completions`, and reads the text that it streams.

use std::time::Duration;

use axum::http::header::{AUTHORIZATION, CONTENT_TYPE};
use axum::http::{HeaderValue, StatusCode};
use chat_template::reply::Stop;
use eventsource_stream::{Event, EventStreamError, Eventsource};
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use reqwest::redirect::Policy;
use reqwest::{Client, Response, Url};
use serde::Deserialize;
use serde_json::Value;

use crate::error::ApiError;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Refusals that the client can act on, such as a prompt that is too long or a wrong key.
const CLIENT_STATUSES: [u16; 7] = [400, 401, 403, 404, 413, 422, 429];

/// An engine with OpenAI's `/v1/completions`, such as vLLM or llama.cpp.
#[derive(Clone, Debug)]
pub struct Upstream {
    client: Client,
    url: Url,
}

impl Upstream {
    /// The engine at `address`, which may end in `/v1`. A request fails once the engine has been
    /// silent for `timeout`.
    ///
    /// # Errors
    /// If `address` is not an `http://` URL.
    pub fn new(address: &str, timeout: Duration) -> Result<Self, String> {
        let base = address.trim_end_matches('/').trim_end_matches("/completions");
        let url = Url::parse(&format!("{}/v1/completions", base.trim_end_matches("/v1")))
            .ok()
            .filter(|url| url.scheme() == "http" && base.contains("://") && url.query().is_none())
            .ok_or_else(|| format!("the upstream `{address}` is not like http://HOST:PORT"))?;
        // Prompts and keys go to that address and nowhere else.
        let client = Client::builder().no_proxy().redirect(Policy::none());
        let client = client.connect_timeout(CONNECT_TIMEOUT).read_timeout(timeout).build();
        Ok(Self { client: client.map_err(|cause| cause.to_string())?, url })
    }

    pub(crate) async fn complete(
        &self,
        body: Vec<u8>,
        authorization: Option<HeaderValue>,
    ) -> Result<Output, ApiError> {
        let headers = authorization.map(|key| (AUTHORIZATION, key)).into_iter().collect();
        let request = self.client.post(self.url.clone()).headers(headers);
        let request = request.header(CONTENT_TYPE, "application/json").body(body);
        let response = request.send().await.map_err(ApiError::transport)?;
        if !response.status().is_success() {
            return Err(refusal(response).await);
        }
        let events = response.bytes_stream().eventsource().boxed();
        Ok(Output { events, stop: None, usage: None })
    }
}

async fn refusal(response: Response) -> ApiError {
    let status = response.status();
    let text = response.text().await.unwrap_or_default();
    let message = message_in(&serde_json::from_str(&text).unwrap_or(Value::String(text)));
    let ours =
        if CLIENT_STATUSES.contains(&status.as_u16()) { status } else { StatusCode::BAD_GATEWAY };
    ApiError::new(ours, format_args!("the upstream answered {status}: {message}"))
}

/// The words of an error, which engines nest in different ways.
fn message_in(error: &Value) -> String {
    match error.get("error").or(error.get("message")) {
        Some(inner) => message_in(inner),
        None => error.as_str().map_or_else(|| error.to_string(), str::to_owned),
    }
}

/// What the engine is generating. Dropping it closes the connection, which stops the engine.
pub(crate) struct Output {
    events: BoxStream<'static, Result<Event, EventStreamError<reqwest::Error>>>,
    stop: Option<Stop>,
    pub(crate) usage: Option<Value>,
}

pub(crate) enum Piece {
    Text(String),
    End(Stop),
}

#[derive(Deserialize)]
struct Chunk {
    #[serde(default)]
    choices: Vec<Choice>,
    usage: Option<Value>,
    error: Option<Value>,
}

#[derive(Deserialize)]
struct Choice {
    text: Option<String>,
    finish_reason: Option<String>,
}

impl Output {
    pub(crate) async fn next(&mut self) -> Result<Piece, ApiError> {
        // The usage follows the finish reason, so the end is that of the stream.
        while let Some(event) = self.events.next().await {
            match event {
                Ok(event) if event.data == "[DONE]" => break,
                Ok(event) => match self.read(&event.data)? {
                    Some(text) => return Ok(Piece::Text(text)),
                    None => continue,
                },
                Err(_) if self.stop.is_some() => break,
                Err(EventStreamError::Transport(cause)) => return Err(ApiError::transport(cause)),
                Err(cause) => return Err(unreadable(cause)),
            }
        }
        self.stop.map(Piece::End).ok_or_else(|| ApiError::upstream("stopped before it finished"))
    }

    fn read(&mut self, data: &str) -> Result<Option<String>, ApiError> {
        let chunk: Chunk = serde_json::from_str(data).map_err(unreadable)?;
        if let Some(error) = chunk.error {
            return Err(ApiError::upstream(format_args!("failed: {}", message_in(&error))));
        }
        self.usage = chunk.usage.or(self.usage.take());
        let Some(choice) = chunk.choices.into_iter().next() else { return Ok(None) };
        match choice.finish_reason.as_deref() {
            None | Some("") => {}
            Some("stop") => self.stop = Some(Stop::EndOfTurn),
            Some("length") => self.stop = Some(Stop::Length),
            Some(other) => return Err(ApiError::upstream(format_args!("stopped with `{other}`"))),
        }
        Ok(choice.text)
    }
}

fn unreadable(cause: impl std::fmt::Display) -> ApiError {
    ApiError::upstream(format_args!("sent an event that cannot be read: {cause}"))
}
