"""Keeps other people's text as text. Streamlit reads nearly every label as Markdown, and Plotly as HTML."""

import html
import re

PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Backslashes do not stop these from turning into links, arrows, icons and emoji.
STILL_LIVE = re.compile(r"://|www\.|@|->|<-|--|[<>~]=|:[\w/+-]+:", re.IGNORECASE)
# Leafwatch's own messages name commands and options. Neither pattern has room for anything live.
COMMAND = r"`leafwatch [\w -]+`[.,;]?(?!\S)"
OPTION = re.compile(r"(\(?)(--[a-z-]+)([.,;)]*)")


def plain(text: str) -> str:
    """Markdown that shows `text` as it was typed, on one line."""
    return " ".join(_word(word) for word in re.findall(rf"{COMMAND}|\S+", text))


def chart_text(text: str) -> str:
    """The same for a chart, where %{...} would also be filled in."""
    return html.escape(text, quote=False).replace("%{", "&#37;{")


def _word(word: str) -> str:
    if re.fullmatch(COMMAND, word):
        return word
    if option := OPTION.fullmatch(word):
        return option.expand(r"\1`\2`\3")
    if not STILL_LIVE.search(word):
        return PUNCTUATION.sub(r"\\\1", word)
    fence = "`" * (word.count("`") + 1)
    return f"{fence} {word} {fence}"
