//! Errors in the shape that OpenAI's clients read.

use std::error::Error;
use std::fmt::Display;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

pub(crate) struct ApiError {
    status: StatusCode,
    message: String,
    param: Option<String>,
}

impl ApiError {
    pub(crate) fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string(), param: None }
    }

    /// The request's field `param` is at fault.
    pub(crate) fn invalid(param: &str, message: impl Display) -> Self {
        let error = Self::new(StatusCode::BAD_REQUEST, format_args!("{param}: {message}"));
        Self { param: Some(param.to_owned()), ..error }
    }

    /// The upstream is at fault, and did `what`.
    pub(crate) fn upstream(what: impl Display) -> Self {
        Self::new(StatusCode::BAD_GATEWAY, format_args!("the upstream {what}"))
    }

    /// The connection to the upstream failed. Only the root cause is told, since the others name
    /// its address.
    pub(crate) fn transport(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let mut cause: &dyn Error = &error;
        while let Some(source) = cause.source() {
            cause = source;
        }
        Self::upstream(format_args!("connection failed: {cause}"))
    }

    pub(crate) fn json(&self) -> Value {
        let Self { status, message, param } = self;
        let kind = if status.is_client_error() { "invalid_request_error" } else { "server_error" };
        json!({"error": {"message": message, "type": kind, "param": param, "code": null}})
    }
}

impl From<chat_template::Error> for ApiError {
    fn from(error: chat_template::Error) -> Self {
        let status = if error.is_client_error() {
            StatusCode::BAD_REQUEST
        } else {
            StatusCode::INTERNAL_SERVER_ERROR
        };
        Self { param: error.path().map(str::to_owned), ..Self::new(status, error) }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.status, Json(self.json())).into_response()
    }
}
