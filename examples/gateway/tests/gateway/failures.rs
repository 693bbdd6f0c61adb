//! What the client hears when it or the upstream is at fault.

use std::io;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::setup::{PATIENT, Setup, generate, hello, text_event, upstream};

#[track_caller]
fn assert_says(response: &Value, words: &str) {
    assert!(response["error"]["message"].as_str().unwrap().contains(words), "{response}");
}

#[tokio::test]
async fn a_bad_request_is_a_400_that_names_the_field() {
    let (setup, seen) = Setup::new(|_| generate("", "stop")).await;
    let cases = [
        (json!([]), None),
        (json!({}), Some("messages")),
        (json!({"messages": [{"role": "user", "content": 5}]}), Some("messages[0].content")),
        (hello(json!({"stream": "yes"})), Some("stream")),
        (hello(json!({"max_tokens": -1})), Some("max_tokens")),
        (hello(json!({"n": 2})), Some("n")),
        (hello(json!({"logprobs": true})), Some("logprobs")),
        (hello(json!({"tools": [{"type": "function", "function": {}}]})), Some("tools")),
    ];
    let cases = cases.map(|(body, param)| (body.to_string(), param));
    for (body, param) in cases.into_iter().chain([("not JSON".into(), None)]) {
        let (status, response) = setup.post(&body).await;
        let error = &response["error"];
        assert_eq!((status, error["param"].as_str()), (400, param), "{body}");
        assert_eq!(error["type"], "invalid_request_error");
        assert_says(&response, param.unwrap_or(" "));
    }
    assert!(seen.lock().unwrap().is_empty());
}

#[tokio::test]
async fn a_refusal_keeps_its_words_and_its_status_if_the_client_can_act_on_it() {
    let cases = [
        (400, r#"{"error": {"message": "too long"}}"#, 400, ": too long"),
        (429, r#"{"message": "busy"}"#, 429, ": busy"),
        (500, "out of memory", 502, ": out of memory"),
        (307, "", 502, "307"),
    ];
    for (theirs, body, ours, words) in cases {
        let theirs = StatusCode::from_u16(theirs).unwrap();
        let (setup, _) = Setup::new(move |_| (theirs, body).into_response()).await;
        for stream in [false, true] {
            let (status, response) = setup.post(hello(json!({"stream": stream}))).await;
            assert_eq!(status, ours);
            assert_says(&response, words);
        }
    }
}

#[tokio::test]
async fn a_stream_that_goes_wrong_ends_in_an_error_and_no_finish_reason() {
    let cases = [
        (String::new(), "stopped before it finished"),
        ("data: [DONE]\n\n".into(), "stopped before it finished"),
        ("data: {\"choi".into(), "stopped before it finished"),
        ("data: {\"error\": {\"message\": \"no memory\"}}\n\n".into(), "failed: no memory"),
        ("data: <html>\n\n".into(), "cannot be read"),
        (text_event("", Some("abort")), "stopped with `abort`"),
    ];
    for (ending, words) in cases {
        let wire = text_event("Let me", None) + &ending;
        let (setup, _) = Setup::new(move |_| wire.clone().into_response()).await;
        let events = setup.events().await;
        let [first, last] = &events[..] else { panic!("{events:?}") };
        assert_eq!(first["choices"][0]["delta"]["reasoning_content"], "Let me");
        assert_says(last, words);

        let (status, response) = setup.post(hello(json!({}))).await;
        assert_eq!((status, &response), (502, last));
    }
}

#[tokio::test]
async fn an_upstream_that_hangs_up_is_a_502() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async move { while listener.accept().await.is_ok() {} });
    let (status, response) = Setup::before(&url, None, PATIENT).await.post(hello(json!({}))).await;
    assert_eq!(status, 502);
    assert_says(&response, "connection failed");
}

#[tokio::test]
async fn an_upstream_that_falls_silent_is_a_502() {
    let (url, _) = upstream(|_| {
        let start = stream::iter([io::Result::Ok(text_event("Let me", None))]);
        Body::from_stream(start.chain(stream::pending())).into_response()
    })
    .await;
    let setup = Setup::before(&url, None, Duration::from_millis(100)).await;
    let (status, response) = setup.post(hello(json!({}))).await;
    assert_eq!(status, 502);
    assert_says(&response, "timed out");
}
