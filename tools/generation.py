"""Print the byte ranges that transformers gives for the `{% generation %}` blocks of a corpus.

There is a row for each template that has the tag, with the ranges of each request that renders.
"""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path
from typing import Any
from unittest import mock

from transformers.utils import chat_template_utils

from reference import Json, encode_rows, outcome, read_rows

TAG = re.compile(r"\{%[-+]?\s*generation\s*[-+]?%\}")


def ranges(template: str, request: Json) -> list[list[int]] | None:
    """None if the request does not render."""
    found: list[tuple[int, int]] = []

    # `apply_chat_template` gives the ranges only as a mask over tokens.
    def render(*arguments: Any, **keywords: Any) -> Any:
        keywords["return_assistant_tokens_mask"] = True
        prompts, indices = chat_template_utils.render_jinja_template(*arguments, **keywords)
        found.extend(indices[0])
        return prompts, indices

    with mock.patch("transformers.tokenization_utils_base.render_jinja_template", render):
        prompt = outcome(template, request).get("prompt")
    if prompt is None:
        return None
    offsets = [[len(prompt[:index].encode()) for index in pair] for pair in found]
    return [[start, end] for start, end in offsets if start < end]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    requests = read_rows(corpus / "requests.jsonl")
    for path in sorted((corpus / "templates").glob("*.jinja")):
        source = path.read_text(encoding="utf-8")
        if TAG.search(source):
            by_request = [ranges(source, row["request"]) for row in requests]
            sys.stdout.buffer.write(encode_rows([{"name": path.stem, "ranges": by_request}]))


if __name__ == "__main__":
    main()
