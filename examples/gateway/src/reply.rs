//! Parses the engine's text, and sends it on as a chat completion or as its chunks.

use std::time::SystemTime;

use axum::Json;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use chat_template::reply::{Completion, Parser};
use futures_util::{StreamExt, stream};
use serde::Serialize;
use serde_json::{Value, json};

use crate::error::ApiError;
use crate::fields::Wishes;
use crate::upstream::{Output, Piece};

type Events = Vec<Result<Event, axum::Error>>;

pub(crate) struct Reply {
    output: Output,
    parser: Parser,
    wishes: Wishes,
    id: String,
    created: u64,
}

#[derive(Serialize)]
struct WithUsage<'a, T> {
    #[serde(flatten)]
    completion: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: Option<&'a Value>,
}

impl Reply {
    pub(crate) fn new(output: Output, parser: Parser, wishes: Wishes) -> Self {
        let id = format!("chatcmpl-{:032x}", fastrand::u128(..));
        let created = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Self { output, parser, wishes, id, created }
    }

    pub(crate) async fn respond(self) -> Result<Response, ApiError> {
        if self.wishes.stream { Ok(self.stream()) } else { self.whole().await }
    }

    async fn whole(mut self) -> Result<Response, ApiError> {
        let stop = loop {
            match self.output.next().await? {
                Piece::Text(text) => _ = self.parser.push(&text),
                Piece::End(stop) => break stop,
            }
        };
        self.parser.finish(stop);
        let head = Completion { id: &self.id, model: &self.wishes.model, created: self.created };
        let completion = head.response(self.parser.message());
        Ok(Json(WithUsage { completion, usage: self.output.usage.as_ref() }).into_response())
    }

    fn stream(self) -> Response {
        let events = stream::unfold(Some(self), |reply| async {
            let mut reply = reply?;
            Some(match reply.next_events().await {
                Ok(events) => {
                    (events, reply.parser.message().finish_reason().is_none().then_some(reply))
                }
                // The status has gone out. OpenAI's clients raise an error at this event.
                Err(error) => (vec![event(error.json())], None),
            })
        });
        Sse::new(events.flat_map(stream::iter)).keep_alive(KeepAlive::new()).into_response()
    }

    async fn next_events(&mut self) -> Result<Events, ApiError> {
        let piece = self.output.next().await?;
        let head = Completion { id: &self.id, model: &self.wishes.model, created: self.created };
        let delta = match &piece {
            Piece::Text(text) => self.parser.push(text),
            Piece::End(stop) => self.parser.finish(*stop),
        };
        let mut events = Vec::from_iter((!delta.is_empty()).then(|| event(head.chunk(delta))));
        if let Piece::End(_) = piece {
            if let Some(usage) = self.output.usage.as_ref().filter(|_| self.wishes.include_usage) {
                events.push(event(json!({
                    "id": head.id,
                    "object": "chat.completion.chunk",
                    "created": head.created,
                    "model": head.model,
                    "choices": [],
                    "usage": usage,
                })));
            }
            events.push(Ok(Event::default().data("[DONE]")));
        }
        Ok(events)
    }
}

fn event(data: impl Serialize) -> Result<Event, axum::Error> {
    Event::default().json_data(data)
}
