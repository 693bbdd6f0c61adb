//! Serves OpenAI's `/v1/chat/completions` in front of an engine's `/v1/completions`.
//!
//! A request is rendered through the conversation cache and sent upstream, as token ids if there
//! is a tokenizer. The engine's text is parsed back into reasoning, content and tool calls.

mod error;
mod fields;
mod model;
mod reply;
mod upstream;

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri};
use axum::response::Response;
use axum::routing::post;
use chat_template::Limits;

use crate::error::ApiError;
pub use crate::model::Model;
use crate::reply::Reply;
pub use crate::upstream::Upstream;

#[derive(Clone)]
struct Gateway {
    model: Arc<Model>,
    upstream: Upstream,
}

/// The gateway's routes.
pub fn router(model: Arc<Model>, upstream: Upstream) -> Router {
    let no_route = async |uri: Uri| {
        ApiError::new(StatusCode::NOT_FOUND, format_args!("no route for {}", uri.path()))
    };
    Router::new()
        .route("/v1/chat/completions", post(chat_completions))
        .fallback(no_route)
        .layer(DefaultBodyLimit::max(Limits::default().body_bytes))
        .with_state(Gateway { model, upstream })
}

async fn chat_completions(
    State(Gateway { model, upstream }): State<Gateway>,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Result<Response, ApiError> {
    let body = body.map_err(|cause| ApiError::new(StatusCode::BAD_REQUEST, cause.body_text()))?;
    let authorization = headers.get(AUTHORIZATION).cloned();
    let tenant = authorization.clone().unwrap_or(HeaderValue::from_static(""));
    // Tokenizing a long first request would hold up the other tasks of this thread.
    let job = tokio::task::spawn_blocking(move || model.prepare(tenant.as_bytes(), &body))
        .await
        .map_err(|cause| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, cause))??;

    let output = upstream.complete(job.upstream_body, authorization).await?;
    Reply::new(output, job.parser, job.wishes).respond().await
}
