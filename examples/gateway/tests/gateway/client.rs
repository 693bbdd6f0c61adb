//! A real OpenAI client, and its types.

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::types::chat::{CreateChatCompletionRequest, FinishReason};
use axum::response::IntoResponse;
use chat_template::Renderer;
use chat_template::templates::Qwen36;
use chat_template_testkit::workloads::{agent, chat};
use futures_util::{StreamExt, TryStreamExt};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::setup::{Setup, full_render, generate, hello, text_event};

const CALL: &str = "I need the forecast.\n</think>\n\n<tool_call>\n<function=forecast>\n\
    <parameter=city>\nZürich\n</parameter>\n<parameter=days>\n2\n</parameter>\n\
    </function>\n</tool_call>";
const ANSWER: &str = "It came back.\n</think>\n\nSnow, at −3 °C.";

fn client(setup: &Setup) -> Client<OpenAIConfig> {
    let config = OpenAIConfig::new().with_api_base(format!("{}/v1", setup.url));
    Client::build(setup.http.clone(), config.with_api_key("key"))
}

fn typed<T: DeserializeOwned>(json: Value) -> T {
    serde_json::from_value(json).unwrap()
}

fn question() -> CreateChatCompletionRequest {
    let properties = json!({"city": {"type": "string"}, "days": {"type": "integer"}});
    let function =
        json!({"name": "forecast", "parameters": {"type": "object", "properties": properties}});
    typed(hello(json!({"model": "qwen", "tools": [{"type": "function", "function": function}]})))
}

#[derive(Default)]
struct Streamed {
    content: String,
    /// The id, name and arguments of the one call.
    call: [String; 3],
    finish_reasons: Vec<FinishReason>,
    total_tokens: Option<u32>,
}

async fn stream(setup: &Setup, request: &CreateChatCompletionRequest) -> Streamed {
    let mut chunks = client(setup).chat().create_stream(request.clone()).await.unwrap();
    let mut reply = Streamed::default();
    while let Some(chunk) = chunks.try_next().await.unwrap() {
        assert_eq!(chunk.model, "qwen");
        reply.total_tokens = chunk.usage.map(|usage| usage.total_tokens);
        for choice in chunk.choices {
            reply.content.extend(choice.delta.content);
            reply.finish_reasons.extend(choice.finish_reason);
            for call in choice.delta.tool_calls.into_iter().flatten() {
                let function = call.function.unwrap();
                let pieces = [call.id, function.name, function.arguments];
                reply.call.iter_mut().zip(pieces).for_each(|(text, piece)| text.extend(piece));
            }
        }
    }
    reply
}

#[tokio::test]
async fn it_completes_a_streamed_conversation_with_a_tool_call() {
    let has_result = |body: &Value| body["prompt"].as_str().unwrap().contains("snow, -3");
    let (setup, seen) =
        Setup::new(move |body| generate(if has_result(body) { ANSWER } else { CALL }, "stop"))
            .await;
    let mut request = question();

    let first = stream(&setup, &request).await;
    let [id, name, arguments] = &first.call;
    assert_eq!([name, arguments], ["forecast", r#"{"city": "Zürich", "days": 2}"#]);
    assert_eq!((&*first.content, first.total_tokens), ("", None));
    assert_eq!(first.finish_reasons, [FinishReason::ToolCalls]);

    let call =
        json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
    request.messages.push(typed(json!({"role": "assistant", "tool_calls": [call]})));
    request
        .messages
        .push(typed(json!({"role": "tool", "tool_call_id": id, "content": "snow, -3"})));
    request.stream_options = typed(json!({"include_usage": true}));
    let second = stream(&setup, &request).await;
    assert_eq!((&*second.content, second.total_tokens), ("Snow, at −3 °C.", Some(12)));
    assert_eq!(second.finish_reasons, [FinishReason::Stop]);

    assert_eq!(
        seen.lock().unwrap()[1]["prompt"],
        full_render(serde_json::to_vec(&request).unwrap())
    );
    assert_eq!(setup.model.stats().hits, 1);
}

#[tokio::test]
async fn it_gets_a_whole_reply_without_streaming() {
    let (setup, _) = Setup::new(|_| generate(CALL, "stop")).await;
    let response = client(&setup).chat().create(question()).await.unwrap();
    let choice = &response.choices[0];
    assert_eq!(choice.finish_reason, Some(FinishReason::ToolCalls));
    assert_eq!(json!(choice.message.tool_calls)[0]["function"]["name"], "forecast");
    assert_eq!(response.usage.unwrap().total_tokens, 12);
}

#[tokio::test]
async fn it_learns_of_the_token_limit() {
    let (setup, _) = Setup::new(|_| generate(ANSWER, "length")).await;
    assert_eq!(stream(&setup, &question()).await.finish_reasons, [FinishReason::Length]);
    let response = client(&setup).chat().create(question()).await.unwrap();
    assert_eq!(response.choices[0].finish_reason, Some(FinishReason::Length));
}

#[tokio::test]
async fn it_gets_an_error_when_the_upstream_stops_early() {
    let (setup, _) = Setup::new(|_| text_event("Let me", None).into_response()).await;
    let chunks = client(&setup).chat().create_stream(question()).await.unwrap();
    let chunks: Vec<_> = chunks.collect().await;
    let [Ok(_), Err(error)] = &chunks[..] else { panic!("{chunks:?}") };
    assert!(error.to_string().contains("stopped before it finished"), "{error}");
}

#[test]
fn its_request_type_renders_as_its_json_does() {
    let generated = [chat(1, 6), agent(1, 20), agent(2, 40)];
    let generated = generated.map(|body| serde_json::from_str(&body.json()).unwrap());
    let mut renderer = Renderer::new(Qwen36);
    for request in generated.into_iter().chain([question()]) {
        let json = serde_json::to_vec(&request).unwrap();
        assert_eq!(renderer.render_serde(&request).unwrap(), full_render(json));
    }
}
