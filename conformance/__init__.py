"""Judges Sandlot's OpenAPI service from outside, over HTTP. See docs/conformance.md."""

from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
