//! Starts a scripted upstream and a gateway in front of it.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Body;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use chat_template::Renderer;
use chat_template::reply::Format;
use chat_template::templates::Qwen36;
use chat_template::tokens::HfTokenizer;
use chat_template_gateway::{Model, Upstream, router};
use futures_util::stream;
use serde_json::{Value, json};
use tokio::net::TcpListener;

pub const PATIENT: Duration = Duration::from_secs(600);

pub struct Setup {
    pub url: String,
    pub model: Arc<Model>,
    pub http: reqwest::Client,
}

/// The bodies that an upstream was sent, each with its `authorization` header as a field.
pub type Seen = Arc<Mutex<Vec<Value>>>;

pub async fn serve(router: Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, router).await });
    url
}

/// Starts an upstream that answers what `script` gives for a body.
pub async fn upstream(
    script: impl Fn(&Value) -> Response + Clone + Send + Sync + 'static,
) -> (String, Seen) {
    let seen = Seen::default();
    let log = seen.clone();
    let handler = move |headers: HeaderMap, Json(mut body): Json<Value>| async move {
        if let Some(key) = headers.get("authorization") {
            body["authorization"] = key.to_str().unwrap().into();
        }
        log.lock().unwrap().push(body.clone());
        script(&body)
    };
    (serve(Router::new().route("/v1/completions", post(handler))).await, seen)
}

impl Setup {
    pub async fn before(upstream: &str, tokenizer: Option<HfTokenizer>, timeout: Duration) -> Self {
        let model = Model::new(Arc::new(Qwen36), tokenizer, Format::Qwen3Xml, 64 << 20);
        let model = Arc::new(model.unwrap());
        let url = serve(router(model.clone(), Upstream::new(upstream, timeout).unwrap())).await;
        Self { url, model, http: http() }
    }

    pub async fn new(
        script: impl Fn(&Value) -> Response + Clone + Send + Sync + 'static,
    ) -> (Self, Seen) {
        let (url, seen) = upstream(script).await;
        (Self::before(&url, None, PATIENT).await, seen)
    }

    pub fn request(&self, body: impl ToString) -> reqwest::RequestBuilder {
        self.http.post(format!("{}/v1/chat/completions", self.url)).body(body.to_string())
    }

    /// The status and the JSON of the answer.
    pub async fn post(&self, body: impl ToString) -> (u16, Value) {
        let response = self.request(body).send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap())
    }

    /// The data of each event of the streamed answer to [`hello`].
    pub async fn events(&self) -> Vec<Value> {
        let response = self.request(hello(json!({"stream": true}))).send().await.unwrap();
        let text = response.text().await.unwrap();
        let data = text.lines().filter_map(|line| line.strip_prefix("data: "));
        data.map(|data| serde_json::from_str(data).unwrap_or(data.into())).collect()
    }
}

pub fn http() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}

/// A short request with these other `fields`.
pub fn hello(mut fields: Value) -> Value {
    fields["messages"] = json!([{"role": "user", "content": "Hello"}]);
    fields
}

pub fn full_render(body: impl AsRef<[u8]>) -> String {
    Renderer::new(Qwen36).render_json(body.as_ref()).unwrap().to_owned()
}

pub fn text_event(text: &str, finish_reason: Option<&str>) -> String {
    format!("data: {}\n\n", json!({"choices": [{"text": text, "finish_reason": finish_reason}]}))
}

/// Streams `text` three characters to an event, in packets that end inside events and characters.
pub fn generate(text: &str, finish_reason: &str) -> Response {
    let characters: Vec<char> = text.chars().collect();
    let mut wire: String =
        characters.chunks(3).map(|chunk| text_event(&String::from_iter(chunk), None)).collect();
    let usage = json!({"prompt_tokens": 7, "completion_tokens": 5, "total_tokens": 12});
    wire += &text_event("", Some(finish_reason));
    wire += &format!("data: {}\n\ndata: [DONE]\n\n", json!({"choices": [], "usage": usage}));
    let packets = Vec::from_iter(wire.as_bytes().chunks(13).map(|it| io::Result::Ok(it.to_vec())));
    Body::from_stream(stream::iter(packets)).into_response()
}
