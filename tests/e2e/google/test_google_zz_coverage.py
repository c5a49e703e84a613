"""Runs last: what the other tests of this folder have left out."""

from google_audit import AUDIT
from vendor_api import Coverage


class TestCoverage(Coverage):
    audit = AUDIT
